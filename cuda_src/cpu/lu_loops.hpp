// LU in plain loops, for aligned matrices in either layout.
#pragma once

#include "base/problems/solver.hpp"

namespace blasgpu::cpu {

// As reference LAPACK does it, on any values. Returns `info`.
int64_t factor_by_loop(const Matrix &a, int64_t *pivots);

enum class Order { kForward, kBackward };
// Applies the pivots from `first` up to `end`.
void swap_rows(const Matrix &x, const int64_t *pivots, int64_t first, int64_t end,
               Order order = Order::kForward);

// Whether it is one of LU's tasks, on matrices so small that calls of OpenBLAS would cost more
// than their arithmetic.
bool is_tiny_lu(const SolverProblem &problem);
void solve_tiny_lu(const SolverProblem &problem);

} // namespace blasgpu::cpu
