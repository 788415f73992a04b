// trmm and trsm on values that OpenBLAS gets wrong. It multiplies by the zeros in the triangle's
// diagonal blocks, which spreads Inf and NaN, and by the reciprocals of the diagonal.
#pragma once

#include "cpu/openblas.hpp"

namespace blasgpu::cpu {

// Gives `run` the request, or else those parts of it that OpenBLAS gets right.
void apply_triangle(const OpenBlas &library, const Request &request,
                    void (*run)(const OpenBlas &, const Request &));

// b = a^-1 b, for single matrices that the library accepts.
void solve_triangle(const OpenBlas &library, const Operand &a, const Matrix &b);

} // namespace blasgpu::cpu
