#include "api/boundary.hpp"

#include <cstdio>

using blasgpu::OutputState;

namespace {

// A fixed buffer, so that running out of memory can be reported too.
thread_local char last_error[1024];
thread_local OutputState last_error_output;
thread_local int last_error_argument;

} // namespace

blasgpu_status blasgpu::report(blasgpu_status status, const char *routine, const char *message,
                               OutputState output, int argument) noexcept {
    last_error_argument = argument;
    last_error_output = output;
    const char *ending = output == OutputState::kNotAtStake  ? ""
                         : output == OutputState::kUnchanged ? "; the output is unchanged"
                                                             : "; the output is partly overwritten";
    char position[32] = "";
    if (argument > 0) std::snprintf(position, sizeof position, " (argument %d)", argument);
    std::snprintf(last_error, sizeof last_error, "%s: %s%s%s", routine, message, position, ending);
    return status;
}

void blasgpu::fail_as_last_call(blasgpu_status status) {
    std::string_view message = last_error;
    message.remove_prefix(message.find(": ") + 2);
    if (last_error_output != OutputState::kNotAtStake)
        message = message.substr(0, message.rfind(';'));
    Error error(status, std::string(message));
    error.output = last_error_output;
    throw error;
}

void blasgpu::log_call(Context &context, const char *routine, const std::string &sizes) {
    std::fprintf(stderr, "%s%s: %s\n", routine, sizes.c_str(), context.last_kernel());
}

void blasgpu::log_product(Context &context, const char *routine, const GemmShape &shape) {
    const std::string batch = shape.count == 1 ? "" : concat(" count=", shape.count);
    log_call(context, routine, concat(" m=", shape.m, " n=", shape.n, " k=", shape.k, batch));
}

int blasgpu::position_of_first_word(std::string_view text, std::string_view words) {
    const auto first_word = [](std::string_view all) {
        return all.substr(0, all.find_first_of(" ["));
    };
    for (int position = 1; !words.empty(); ++position) {
        if (first_word(words) == first_word(text)) return position;
        words.remove_prefix(std::min(words.size(), first_word(words).size() + 1));
    }
    return 0;
}

const char *blasgpu_last_error() { return last_error; }

int blasgpu_last_error_changed_output() {
    return last_error_output == OutputState::kPartlyOverwritten;
}

int blasgpu_last_error_argument() { return last_error_argument; }
