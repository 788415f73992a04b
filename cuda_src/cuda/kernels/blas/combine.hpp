// Element by element, on matrices of one shape and layout, of any types and strides, in device or
// pinned memory.
#pragma once

#include "base/problems/gemm.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {

// to = alpha x + beta y, in double precision. A factor of 0 or an empty matrix leaves out its term.
// With an epilogue, `to` must be column-major.
void launch_combine(Stream stream, Scalar alpha, const Matrix &x, Scalar beta, const Matrix &y,
                    const Matrix &to, const Epilogue &epilogue = {});

} // namespace blasgpu::cuda
