#pragma once

#include "core/routine.hpp"

namespace blasgpu {

// The body of every entry point that is generated from the routine table.
blasgpu_status call(const char *function, const Routine &routine, blasgpu_context *ctx,
                    const Arguments &arguments) noexcept;

} // namespace blasgpu
