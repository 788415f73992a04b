// How Octave comes to call the commands. Each of these runs once in a session.
#pragma once

#include "octave/value.hpp"

#include <functional>

namespace blasgpu {

// A builtin function that carries state of its own.
class closure : public octave_builtin {
public:
    using body =
        std::function<octave_value_list(const octave_value_list &inputs, int output_count)>;

    closure(const std::string &name, body given, const std::string &file = "",
            const std::string &help = "")
        : octave_builtin(fcn(), name, file, help), action(std::move(given)) {}

    octave_value_list execute(octave::tree_evaluator &, int output_count,
                              const octave_value_list &inputs) override {
        return action(inputs, output_count);
    }

private:
    body action;
};

// The command that is this method of gpuArray, or nullptr if there is none, or a file comes first.
const command *command_for_method(const std::string &method);

void install_methods();
void install_operators();
void wrap_builtins(const std::string &contents_file);

} // namespace blasgpu
