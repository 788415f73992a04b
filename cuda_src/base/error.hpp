// Failures travel as exceptions inside the library, and become a status at the C boundary.
#pragma once

#include <new>
#include <sstream>
#include <stdexcept>
#include <string>

#include "blasgpu.h"

namespace blasgpu {

// What a failure in the middle of a routine has done to its output.
enum class OutputState { kNotAtStake, kUnchanged, kPartlyOverwritten };

struct Error : std::runtime_error {
    Error(blasgpu_status status, const std::string &message)
        : std::runtime_error(message), status(status) {}
    blasgpu_status status;
    OutputState output = OutputState::kNotAtStake;
    int argument = 0; // its position, if one was rejected
};

// Unlike an Error, it can be made without memory.
struct HostMemoryError : std::bad_alloc {
    explicit HostMemoryError(OutputState output) : output(output) {}
    OutputState output;
};

template <class... Parts>
std::string concat(const Parts &...parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

template <class... Parts>
[[noreturn]] void fail(blasgpu_status status, const Parts &...parts) {
    throw Error(status, concat(parts...));
}

template <class... Parts>
[[noreturn]] void reject(const Parts &...parts) {
    fail(BLASGPU_ERROR_INVALID_ARGUMENT, parts...);
}

inline void require_pointer(const void *pointer, const char *name) {
    if (!pointer) reject(name, " is NULL, but must point to memory");
}

} // namespace blasgpu
