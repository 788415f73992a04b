#include "api/boundary.hpp"

#include <cstdio>

namespace {

// A fixed buffer, so that running out of memory can be reported too.
thread_local char last_error[1024];
thread_local bool last_error_changed_output;

} // namespace

blasgpu_status blasgpu::report(blasgpu_status status, const char *routine, const char *message,
                               OutputState output) noexcept {
    last_error_changed_output = output == OutputState::kPartlyOverwritten;
    const char *ending = output == OutputState::kNotAtStake ? ""
                         : last_error_changed_output        ? "; the output is partly overwritten"
                                                            : "; the output is unchanged";
    std::snprintf(last_error, sizeof last_error, "%s: %s%s", routine, message, ending);
    return status;
}

const char *blasgpu_last_error() { return last_error; }

int blasgpu_last_error_changed_output() { return last_error_changed_output; }
