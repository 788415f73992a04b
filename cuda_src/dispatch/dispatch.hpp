// The last step of a call: each of these runs it, and records the path taken in the context.
#pragma once

#include <functional>

#include "array/matmul.hpp"
#include "base/problems/pointer_batch.hpp"
#include "base/problems/request.hpp"
#include "dispatch/array_call.hpp"

namespace blasgpu {

void run_on_arrays(Context &context, const char *routine, bool changes_nothing,
                   const Placement &placement, const std::function<void(ArrayCall &)> &steps);
// Without a placement, these two choose one. They return false if the context declines that.
bool run(Context &context, const Gemm &gemm, const std::optional<Placement> &fixed);
bool run(Context &context, const Matmul &problem, const std::optional<Placement> &fixed);
// Likewise, for pointers in device memory.
bool run(Context &context, const PointerBatch &batch, const Placement &placement);
// No host input may be overwritten.
void run(Context &context, const Request &request, const Placement &placement);
// An update of a vector, and then a reduction that reads it.
void run(Context &context, const Request &update, const Request &reduction,
         const Placement &placement);

} // namespace blasgpu
