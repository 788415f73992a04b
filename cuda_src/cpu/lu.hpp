// LU with partial pivoting, with reference LAPACK's results on any input.
#pragma once

#include "cpu/lapack.hpp"

namespace blasgpu::cpu {

// These take single aligned matrices, in either layout. Returns `info`.
int64_t factor_lu(const Lapack &lapack, const Matrix &a, int64_t *pivots);
// b = op(P L U)^-1 b, where op is as in base/problems/solver.hpp.
void solve_lu(const OpenBlas &library, const Matrix &a, const int64_t *pivots, bool transposed,
              const Matrix &b);

} // namespace blasgpu::cpu
