// The last step of a call: each of these runs it, and records the path taken in the context.
#pragma once

#include "array/map.hpp"
#include "base/problems/request.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

void run(Context &context, const Gemm &gemm, const Placement &placement);
void run(Context &context, const Elementwise &problem, const Placement &placement);
// No host input may be overwritten.
void run(Context &context, const Request &request, const Placement &placement);
// An update of a vector, and then a reduction that reads it.
void run(Context &context, const Request &update, const Request &reduction,
         const Placement &placement);

} // namespace blasgpu
