#pragma once

#include "base/outcome.hpp"
#include "base/progress.hpp"
#include "base/settings.hpp"
#include "cuda/runtime/queue.hpp"

namespace blasgpu::cuda {

// Queues a product of device operands, and does not wait. Without room for the best kernel's
// workspace, it takes one that needs none.
void queue_gemm(Queue &queue, const Gemm &problem, const Settings &settings, Progress &progress,
                Outcome &outcome);

} // namespace blasgpu::cuda
