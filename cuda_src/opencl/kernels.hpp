// The small kernels that turn CLBlast's gemm into all of level 3. Each function queues one.
#pragma once

#include "base/problems/operation.hpp"
#include "opencl/session.hpp"

namespace blasgpu::opencl {

constexpr int64_t kMostTriangleRows = 32;

// These take a whole dense operand, or a batch. A factor of 0 writes zeros, whatever was there.
void scale(Session &session, const Matrix &x, const Scalar &factor);
void apply_epilogue(Session &session, const Matrix &x, const Epilogue &epilogue);
void fill_other_triangle(Session &session, const Operand &x);
void make_diagonal_real(Session &session, const Operand &x);

// A triangular product or solve of at most kMostTriangleRows.
void apply_triangle(Session &session, const Operation &operation);

} // namespace blasgpu::opencl
