#pragma once

#include "base/problems/request.hpp"

namespace blasgpu {

// The body of every entry point that is generated from the routine table.
blasgpu_status call(const char *function, const Routine &routine, blasgpu_context *ctx,
                    const Arguments &arguments) noexcept;
// For a fused routine, whose steps both bear its name.
blasgpu_status call(const char *function, const Routine &update, const Routine &reduction,
                    blasgpu_context *ctx, const Arguments &update_arguments,
                    const Arguments &reduction_arguments) noexcept;

} // namespace blasgpu
