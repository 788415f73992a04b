// What a solver's task does with each of its matrices, and how much arithmetic that is.
#pragma once

#include <array>

#include "base/problems/operation.hpp"
#include "base/problems/solver.hpp"

namespace blasgpu {

// The order of both lists.
enum SolverOperand : size_t { kA, kB, kTau, kPivots, kInfo, kSolverOperands };
std::array<Matrix *, kSolverOperands> matrices_of(SolverProblem &problem);
using SolverOperands = std::array<Operand, kSolverOperands>;
SolverOperands operands_of(const SolverProblem &problem);
// Whether it is only an input, and shares memory with an output.
bool is_overwritten(const Operand &x, const SolverOperands &all);

Operand triangle_of(const Matrix &a, bool is_lower, bool has_unit_diagonal = false);
// In a host matrix, the place of the first element that passes the test, from 1, or else 0.
int64_t find_on_diagonal(const Matrix &a, bool (*test)(double re, double im));
int64_t first_zero_on_diagonal(const Matrix &a);
// x = 0
Operation clearing_of(const Matrix &x);

inline bool is_on_host(const Matrix &x) { return !x.empty() && x.on_host(); }
bool has_host_operand(const SolverProblem &problem);
int64_t item_count(const SolverProblem &problem);
SolverProblem items_of(SolverProblem problem, int64_t first, int64_t max_count);

// For all items, and in the problem's own type.
struct MultiplyAdds {
    double on_a, on_b;

    double total() const { return on_a + on_b; }
};
MultiplyAdds multiply_adds_of(const SolverProblem &problem);

} // namespace blasgpu
