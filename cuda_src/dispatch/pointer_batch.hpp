#pragma once

#include "base/problems/pointer_batch.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

// For pointers in device memory, which the host cannot read without waiting. So the items are
// gathered, some at a time, and multiplied as a strided batch.
Outcome run_on_gpu(Context &, const Placement &, const PointerBatch &, Progress &);

} // namespace blasgpu
