#pragma once

#include "base/problems/solver.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

// Runs a solver on a GPU. Host operands that do not fit are cut in halves until the parts do. If
// not even the narrowest parts would fit, it fails before it has changed anything.
Outcome run_on_gpu(Context &, const Placement &, const SolverProblem &, Progress &);

} // namespace blasgpu
