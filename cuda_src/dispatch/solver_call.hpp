// The last step of a solver's call: it runs it, and records the path taken in the context.
#pragma once

#include "base/problems/solver.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

// Where `run` would run it. It reads no operand.
Placement place(const Context &context, const SolverProblem &problem, const Matrix &zero_info);

// Where the caller has an `info` that can only be 0, it comes as `zero_info`, not in the problem.
// If a is empty there is nothing to solve, and b, which only kLeastSquares then has, becomes 0.
// No two outputs overlap. Returns false, with nothing written, if the context declines the call.
bool run(Context &context, const char *routine, const SolverProblem &problem,
         const Matrix &zero_info);

} // namespace blasgpu
