#include "octave/brackets.hpp"

#include "octave/frame.hpp"
#include "octave/value.hpp"

namespace blasgpu {
namespace {

// Octave replaces any error in those methods by "method failed". So they return the error in this,
// which raises it when Octave checks that the brackets gave a value.
class failed_join : public octave_base_value {
public:
    explicit failed_join(const octave::execution_exception &given) : failure(given) {}
    std::string class_name() const override { return device_value::name; }
    bool isobject() const override { return true; }
    bool is_defined() const override { throw failure; }

private:
    octave::execution_exception failure;
};

// In the words of Octave's own brackets, which leave this check to an object's methods.
void check_sizes(const octave_value_list &parts, int dimension) {
    dim_vector joined;
    for (octave_idx_type i = 0; i < parts.length(); ++i)
        if (!joined.hvcat(parts(i).dims(), dimension))
            error("%s dimensions mismatch (%s vs %s)", dimension == 0 ? "vertical" : "horizontal",
                  joined.str().c_str(), parts(i).dims().str().c_str());
}

// Beside a cell, a device array becomes an element as it is.
octave_value_list in_cells(octave_value_list parts) {
    for (octave_idx_type i = 0; i < parts.length(); ++i)
        if (device_value::in(parts(i))) parts(i) = parts(i).isempty() ? Cell() : Cell(parts(i));
    return parts;
}

} // namespace

octave_value_list join(const char *method, int dimension, const octave_value_list &parts,
                       int output_count) {
    bool has_cell = false;
    for (octave_idx_type i = 0; i < parts.length(); ++i) {
        if (dynamic_cast<const failed_join *>(&parts(i).get_rep())) return parts(i);
        has_cell = has_cell || parts(i).iscell();
    }
    try {
        if (has_cell) return interpreter().feval(method, in_cells(parts), output_count);
        check_sizes(parts, dimension);
        return run(command_called(method), parts, output_count);
    } catch (const octave::execution_exception &failure) {
        return octave_value(new failed_join(failure));
    }
}

void allow_host_rows() {
    for (const char *kind : {"logical", "char", "cell", "double", "single", "int8", "uint8",
                             "int16", "uint16", "int32", "uint32", "int64", "uint64"})
        interpreter().get_symbol_table().install_built_in_dispatch("horzcat", kind);
}

} // namespace blasgpu
