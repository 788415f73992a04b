// Builtins that must know of gpuArray even when no argument is one. Each is replaced in Octave's
// table by a function that passes other calls on, so nothing on the path shadows it.
#include "octave/frame.hpp"
#include "octave/install.hpp"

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

bool asks_for_device(const octave_value_list &inputs) {
    for (octave_idx_type i = 0; i < inputs.length(); ++i) {
        if (!inputs(i).is_string() || inputs(i).rows() != 1 || inputs(i).ndims() != 2) continue;
        const std::string word = inputs(i).string_value();
        if (word == device_value::name) return true;
        if (word == "like" && i + 1 < inputs.length() && device_value::in(inputs(i + 1)))
            return true;
    }
    return false;
}

void wrap_constructor(const std::string &name, const std::string &command_suffix) {
    const command *create = find_command(("blasgpu.array." + command_suffix).c_str());
    wrap(name, [create](const auto &original, const octave_value_list &inputs, int count) {
        return asks_for_device(inputs) ? run(create, inputs, count) : original(inputs, count);
    });
}

} // namespace

void wrap_builtins() {
    for (const char *name : {"zeros", "ones", "eye", "rand", "randn", "NaN", "Inf", "true", "false"})
        wrap_constructor(name, name);
    wrap_constructor("nan", "NaN");
    wrap_constructor("inf", "Inf");

    wrap("save", [](const auto &original, const octave_value_list &inputs, int count) {
        const octave::unwind_protect_var<bool> pose(device_value::poses_as_host, true);
        return original(inputs, count);
    });
}

} // namespace blasgpu
