// What the kernels under the solvers compute, on the host. Each takes one item of a batch.
#pragma once

#include "base/problems/operand.hpp"
#include "base/problems/solver.hpp"
#include "support/elements.hpp"

namespace simulated {

// These two return `info`, counted within `a`. After a failure, Cholesky poisons the rest.
int64_t factor_lu(const Elements &a, const Elements &pivots, int64_t first);
int64_t factor_cholesky(const Elements &a);
// b begins at row `first` of the matrix whose rows the pivots name.
void swap_rows(const Elements &b, int64_t row, const Elements &pivots, int64_t first = 0);
void substitute(const blasgpu::Operand &triangle, const blasgpu::Matrix &b);
void factor_qr(const Elements &a, const Elements &tau);
void spell_out_reflectors(const Elements &a, const Elements &v, const Elements &s);
void set_diagonal_to_reciprocals(const Elements &tau, const Elements &s);
int64_t first_zero_on_diagonal(const Elements &a);
void solve_small_problem(const blasgpu::SolverProblem &item);

} // namespace simulated
