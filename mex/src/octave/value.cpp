#include "octave/value.hpp"

#include "octave/frame.hpp"

namespace blasgpu {
namespace {

const char *const saved_name = "values";

[[noreturn]] void refuse_subscripts() {
    error_with_id("blasgpu:notSupported", "a gpuArray takes only subscripts in parentheses");
}

} // namespace

octave_value_list call_static_method(const std::string &method, const octave_value_list &inputs) {
    if (const command *found = find_command(("blasgpu.array." + method).c_str()))
        return run(found, inputs);
    octave::cdef_class others =
        interpreter().get_cdef_manager().find_class("parallel.gpu.gpuArray", false);
    if (!others.ok() || !others.find_method(method).ok())
        error_with_id("blasgpu:notSupported", "gpuArray has no field or static method '%s'",
                      method.c_str());
    return others.find_method(method).execute(inputs, 1, false);
}

int device_value::registered_id = -1;
bool device_value::poses_as_host = false;

device_value::device_value(handle owned, const number_class &its_numbers,
                           const dim_vector &its_extents)
    : owner(std::make_shared<handle_owner>(owned)), numbers(&its_numbers), extents(its_extents) {}

void device_value::install() {
    registered_id = interpreter().get_type_info().register_type(name, name, new device_value());
}

const device_value *device_value::in(const octave_value &value) {
    if (value.type_id() != registered_id) return nullptr;
    return static_cast<const device_value *>(&value.get_rep());
}

octave_value on_device(const octave_value &value) {
    static const command *const upload = command_called("gpuArray");
    return run(upload, ovl(value))(0);
}

octave_value device_value::on_host() const {
    static const command *const gather = command_called("gather");
    const bool posed = std::exchange(poses_as_host, false);
    const octave::unwind_action pose_again([posed] { poses_as_host = posed; });
    return run(gather, ovl(as_value()))(0);
}

void device_value::become(const octave_value &other) {
    const octave_value kept = in(other) ? other : on_device(other);
    owner = in(kept)->owner;
    numbers = in(kept)->numbers;
    extents = in(kept)->extents;
}

// Octave's own functions choose their tolerances by isa(x, 'single').
bool device_value::is_instance_of(const std::string &kind) const {
    return kind == "blasgpu.array" || kind == name || kind == numbers->name ||
           (kind == "numeric" && isnumeric()) || (kind == "float" && isfloat()) ||
           (kind == "integer" && isinteger());
}

octave_base_value *device_value::empty_clone() const {
    return on_device(class_with(numbers->id, false).allocate(dim_vector(0, 0))).get_rep().clone();
}

// For h(k) = G. Told the resulting type, Octave converts only this side, so h keeps its class.
octave_base_value::type_conv_info device_value::numeric_conversion_function() const {
    const auto convert = [](const octave_base_value &value) {
        return static_cast<const device_value &>(value).on_host().get_rep().clone();
    };
    return type_conv_info(convert, numbers->allocate(dim_vector(0, 0)).type_id());
}

octave_value device_value::subsref(const std::string &kinds,
                                   const std::list<octave_value_list> &levels) {
    return subsref(kinds, levels, 1)(0);
}

octave_value_list device_value::subsref(const std::string &kinds,
                                        const std::list<octave_value_list> &levels,
                                        int output_count) {
    if (kinds[0] == '(')
        return do_index_op(levels.front()).next_subsref(output_count, kinds, levels);
    if (kinds[0] == '{') refuse_subscripts();
    // gpuArray.zeros(3) comes here, as a field of the empty array gpuArray().
    const bool has_inputs = kinds.size() > 1 && kinds[1] == '(';
    const octave_value_list inputs = has_inputs ? *std::next(levels.begin()) : octave_value_list();
    octave_value made = call_static_method(levels.front()(0).string_value(), inputs)(0);
    return made.next_subsref(output_count, kinds, levels, has_inputs ? 2 : 1);
}

octave_value device_value::do_index_op(const octave_value_list &subscripts, bool may_grow) {
    static const command *const index = command_called("subsref");
    if (subscripts.empty()) return as_value();
    if (may_grow) return on_host().index_op(subscripts, true);
    return run(index, ovl(as_value()).append(subscripts))(0);
}

// Octave clones a value that variables share before it assigns to it, and clones share `owner`.
octave_value device_value::subsasgn(const std::string &kinds,
                                    const std::list<octave_value_list> &levels,
                                    const octave_value &values) {
    if (kinds != "(") refuse_subscripts();
    if (values.isnull())
        return run(command_called("subsdelete"), ovl(as_value()).append(levels.front()))(0);
    static const command *const assign = command_called("subsasgn");
    const bool is_unshared = owner.use_count() == 1;
    return run(assign, ovl(as_value(), values).append(levels.front()), 1, is_unshared)(0);
}

octave_value device_value::reshape(const dim_vector &wanted) const {
    RowVector size(wanted.ndims());
    for (int i = 0; i < wanted.ndims(); ++i) size(i) = wanted(i);
    return run(command_called("reshape"), ovl(as_value(), size))(0);
}

// cellfun starts its result with this, and wants the class kept.
octave_value device_value::resize(const dim_vector &wanted, bool fill) const {
    return on_device(on_host().resize(wanted, fill));
}

// Asked before the elements are, so it must not cost a second copy of a large array.
bool device_value::print_name_tag(std::ostream &out, const std::string &variable) const {
    const octave_value alike = numel() <= 1 ? on_host() : octave_value(Matrix(2, 2));
    return alike.print_name_tag(out, variable);
}

// In each of Octave's own formats, the value holds its copy as a variable of its own.

bool device_value::load(const octave_value &values) {
    if (values.is_defined()) become(values);
    return values.is_defined();
}

bool device_value::save_ascii(std::ostream &file) {
    return save_text_data(file, on_host(), saved_name, false, 0);
}

bool device_value::load_ascii(std::istream &file) {
    octave_value values;
    bool is_global;
    read_text_data(file, "", is_global, values, 0);
    return load(values);
}

bool device_value::save_binary(std::ostream &file, bool as_floats) {
    return save_binary_data(file, on_host(), saved_name, "", false, as_floats);
}

bool device_value::load_binary(std::istream &file, bool swap,
                               octave::mach_info::float_format format) {
    octave_value values;
    bool is_global;
    std::string help;
    read_binary_data(file, swap, format, "", is_global, values, help);
    return load(values);
}

bool device_value::save_hdf5(octave_hdf5_id group, const char *key, bool as_floats) {
    return add_hdf5_data(group, on_host(), key, "", false, as_floats);
}

bool device_value::load_hdf5(octave_hdf5_id group, const char *key) {
    hdf5_callback_data found;
    return hdf5_read_next_data(group, key, &found) > 0 && load(found.tc);
}

} // namespace blasgpu
