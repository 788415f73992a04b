#pragma once

#include "base/outcome.hpp"
#include "base/problems/solver.hpp"
#include "base/progress.hpp"
#include "base/settings.hpp"
#include "cuda/runtime/queue.hpp"

namespace blasgpu::cuda {

// Queues a problem on aligned device operands that do not overlap, and does not wait. Short of
// memory, it works in smaller pieces. If none are small enough, it fails with nothing queued.
void queue_solver(Queue &queue, const SolverProblem &problem, const Settings &settings,
                  Progress &progress, Outcome &outcome);

} // namespace blasgpu::cuda
