// The reductions and products of views that are routines of levels 1 and 2. Each function calls
// that routine, or returns false if the views do not suit it as they lie.
#pragma once

#include "array/matmul.hpp"
#include "array/reduction.hpp"

namespace blasgpu {

bool ran_as_vector_routine(blasgpu_context *ctx, const Reduction &problem);
// For a plain product, with no factor, addend or epilogue.
bool ran_as_vector_routine(blasgpu_context *ctx, const Gemm &problem);

} // namespace blasgpu
