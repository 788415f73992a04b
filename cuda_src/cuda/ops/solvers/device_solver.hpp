#pragma once

#include "base/outcome.hpp"
#include "base/progress.hpp"
#include "base/settings.hpp"
#include "cuda/runtime/queue.hpp"
#include "pipeline/device.hpp"

namespace blasgpu::cuda {

// Short of memory, they work in smaller pieces. If none are small enough, they fail with nothing
// queued.
class SolverKernels final : public pipeline::SolverKernels {
public:
    SolverKernels(Queue &queue, const Settings &settings, Outcome &outcome)
        : queue_(queue), settings_(settings), outcome_(outcome) {}

    char *reserve(const SolverProblem &problem, size_t bytes) override;
    void launch(const SolverProblem &problem, char *scratch, Crossing *crossing) override;
    // Both of those, for device operands alone. It does not wait.
    void launch_in_workspace(const SolverProblem &problem, Progress &progress);

private:
    Queue &queue_;
    const Settings &settings_;
    Outcome &outcome_;
    int64_t room_ = 0; // that the algorithms plan with
};

} // namespace blasgpu::cuda
