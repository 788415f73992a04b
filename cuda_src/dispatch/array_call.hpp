// A call of an operator or a reduction, on the CPU or on a GPU. Its loop or kernel gets copies of
// arrays that are on the other side, and of inputs that the output would overwrite.
#pragma once

#include "array/map.hpp"
#include "array/reduction.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

Outcome run_at(Context &context, int device, const Map &problem, Progress &progress);
Outcome run_at(Context &context, int device, const Reduction &problem, Progress &progress);

} // namespace blasgpu
