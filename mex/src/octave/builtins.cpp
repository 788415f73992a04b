// Builtins that must know of blasgpu even when no argument is a gpuArray. Each is replaced in
// Octave's table by a function that passes other calls on, so nothing on the path shadows it.
#include "octave/frame.hpp"
#include "octave/install.hpp"

#include <algorithm>

namespace blasgpu {
namespace {

template <typename Wrapper>
void wrap(const std::string &name, Wrapper wrapper) {
    octave::symbol_table &functions = interpreter().get_symbol_table();
    const octave_value kept = functions.find_built_in_function(name);
    const auto original = [kept](const octave_value_list &inputs, int count) {
        return kept.function_value()->execute(interpreter().get_evaluator(), count, inputs);
    };
    const auto body = [=](const octave_value_list &inputs, int count) {
        return wrapper(original, inputs, count);
    };
    const octave_function *model = kept.function_value();
    functions.install_built_in_function(
        name, new closure(name, body, model->src_file_name(), model->doc_string()));
}

bool is_word(const octave_value &value, const char *word) {
    return value.is_string() && value.ndims() == 2 && value.rows() == 1 &&
           value.string_value() == word;
}

bool asks_for_device(const octave_value_list &inputs) {
    for (octave_idx_type i = 0; i < inputs.length(); ++i) {
        if (is_word(inputs(i), device_value::name)) return true;
        if (i > 0 && device_value::in(inputs(i)) && is_word(inputs(i - 1), "like")) return true;
    }
    return false;
}

void wrap_constructor(const std::string &name, const std::string &command_suffix) {
    const command *create = find_command(("blasgpu.array." + command_suffix).c_str());
    wrap(name, [create](const auto &original, const octave_value_list &inputs, int count) {
        return asks_for_device(inputs) ? run(create, inputs, count) : original(inputs, count);
    });
}

// Octave's randi is a file, which a builtin outranks only as a method.
void wrap_randi() {
    octave::symbol_table &functions = interpreter().get_symbol_table();
    const auto body = [&functions](const octave_value_list &inputs, int count) {
        if (asks_for_device(inputs) || (!inputs.empty() && device_value::in(inputs(0))))
            return run(command_called("blasgpu.array.randi"), inputs, count);
        return interpreter().feval(functions.find_user_function("randi"), inputs, count);
    };
    functions.install_built_in_function("randi", new closure("randi", body));
    for (const char *kind : {"double", "single", "char", device_value::name})
        functions.install_built_in_dispatch("randi", kind);
}

// Given a name, cellfun calls the builtin and never a method, as cell2mat has it do.
bool hides_a_method(const octave_value_list &inputs) {
    if (inputs.length() < 2 || !inputs(0).is_string()) return false;
    for (const char *own : {"isempty", "islogical", "isnumeric", "isreal", "isclass", "length",
                            "ndims", "numel", "prodofsize", "size"})
        if (is_word(inputs(0), own)) return false;
    for (octave_idx_type i = 1; i < inputs.length() && inputs(i).iscell(); ++i) {
        const Cell elements = inputs(i).cell_value();
        if (std::any_of(elements.data(), elements.data() + elements.numel(), device_value::in))
            return octave::valid_identifier(inputs(0).string_value());
    }
    return false;
}

void wrap_calls_that_skip_methods() {
    wrap("cellfun", [](const auto &original, const octave_value_list &inputs, int count) {
        if (!hides_a_method(inputs)) return original(inputs, count);
        octave_value_list changed = inputs;
        changed(0) = interpreter().make_function_handle(inputs(0).string_value());
        return original(changed, count);
    });
    // The builtin would call our method, but leave out the dimension.
    wrap("cat", [](const auto &original, const octave_value_list &inputs, int count) {
        for (octave_idx_type i = 1; i < inputs.length(); ++i)
            if (device_value::in(inputs(i))) return run(command_called("cat"), inputs, count);
        return original(inputs, count);
    });
}

} // namespace

void wrap_builtins(const std::string &contents_file) {
    for (const char *name :
         {"zeros", "ones", "eye", "rand", "randn", "NaN", "Inf", "true", "false"})
        wrap_constructor(name, name);
    wrap_constructor("nan", "NaN");
    wrap_constructor("inf", "Inf");
    wrap_randi();
    wrap_calls_that_skip_methods();

    // Programs probe for a GPU so, and Octave knows only classes that have a file.
    wrap("exist", [](const auto &original, const octave_value_list &inputs, int count) {
        const bool is_probe = inputs.length() == 2 && is_word(inputs(0), device_value::name) &&
                              is_word(inputs(1), "class");
        return is_probe && original(ovl(inputs(0)), 1)(0).is_true() ? ovl(8)
                                                                    : original(inputs, count);
    });
    // Unlike MATLAB, Octave has no help for a package.
    wrap("get_help_text", [=](const auto &original, const octave_value_list &inputs, int count) {
        return inputs.length() == 1 && is_word(inputs(0), "blasgpu")
                   ? interpreter().feval("get_help_text_from_file", ovl(contents_file), count)
                   : original(inputs, count);
    });
    wrap("save", [](const auto &original, const octave_value_list &inputs, int count) {
        const octave::unwind_protect_var<bool> pose(device_value::poses_as_host, true);
        return original(inputs, count);
    });
}

} // namespace blasgpu
