// The last step of a call: each of these runs it, and records the path taken in the context.
#pragma once

#include "core/context.hpp"
#include "core/routine.hpp"

namespace blasgpu {

void run(Context &context, const Gemm &gemm, const Placement &placement);
// No host input may be overwritten.
void run(Context &context, const Request &request, const Placement &placement);

} // namespace blasgpu
