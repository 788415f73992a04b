#pragma once

#include "base/problems/solver.hpp"
#include "pipeline/schedule.hpp"

namespace blasgpu::pipeline {

// Runs a solver that has a host operand, and returns when the results are in place. Each such
// operand crosses the link at most once each way. If the GPU cannot hold them all, it fails with
// BLASGPU_ERROR_OUT_OF_MEMORY before it has done anything.
void solve(const Call &call, const SolverProblem &problem, SolverKernels &kernels);
// Only gets the workspace for that, and touches no operand.
char *reserve(int device, const SolverProblem &problem, SolverKernels &kernels);

} // namespace blasgpu::pipeline
