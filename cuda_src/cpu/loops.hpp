// The few passes over an array in which OpenBLAS treats zeros, NaN or rounding otherwise than
// reference BLAS, or has too little room. Their operands are aligned.
#pragma once

#include "base/problems/operation.hpp"

namespace blasgpu::cpu {

// x = factor x, in its referenced elements. If x is not to be read, they become 0.
void scale(const Scalar &factor, const Operand &x);
// A NaN is never the largest, unless it comes first.
int64_t index_of_largest(const Operand &x);
// For floats, with products and sums in double.
double wide_dot(const Operand &x, const Operand &y);
// c = a . b for complex vectors, with products and sums in double.
void complex_dot(const Operation &operation);
// For a dense matrix or triangle.
bool is_finite(const Operand &x);
// For a single element.
bool is_nan(const Operand &x);
// Whether a triangle divides by a number so near an end of the range that its reciprocal is not
// exact to the last bits. That leaves out 0, Inf and NaN.
bool has_extreme_diagonal(const Operand &triangle);
// Whether it divides by none of those either.
bool has_normal_diagonal(const Operand &triangle);
// A product or a solve with one vector, for a matrix of any storage and structure.
void apply_matrix(const Operation &operation);

} // namespace blasgpu::cpu
