#pragma once

#include "base/progress.hpp"
#include "cuda/kernels/pass.hpp"
#include "pipeline/device.hpp"

namespace blasgpu::cuda {

class OperationKernels final : public pipeline::OperationKernels {
public:
    // With an update, the operation is the reduction that is fused with it.
    OperationKernels(Queue &queue, const Settings &settings, Outcome &outcome,
                     const Operation *update)
        : queue_(queue), settings_(settings), outcome_(outcome), update_(update) {}

    size_t scratch_bytes(const Operation &operation) override;
    void launch(const Operation &operation, char *scratch) override;
    // Finds the scratch memory too, and does not wait.
    void launch_in_workspace(const Operation &operation, Progress &progress);

private:
    void walk(Pass &pass, const Operation &operation) const;

    Queue &queue_;
    const Settings &settings_;
    Outcome &outcome_;
    const Operation *const update_;
};

} // namespace blasgpu::cuda
