// The solvers on the CPU.
#pragma once

#include "base/problems/solver.hpp"
#include "base/settings.hpp"

namespace blasgpu::cpu {

// For host operands of any alignment that do not overlap, with an `a` that is not empty. Returns
// the method's name.
const char *solve(const SolverProblem &problem, const Settings &settings);

} // namespace blasgpu::cpu
