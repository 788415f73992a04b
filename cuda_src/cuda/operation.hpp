#pragma once

#include "cuda/pass.hpp"
#include "pipeline/device.hpp"

namespace blasgpu::cuda {

class OperationKernels final : public pipeline::OperationKernels {
public:
    OperationKernels(Queue &queue, const Settings &settings, Outcome &outcome)
        : queue_(queue), settings_(settings), outcome_(outcome) {}

    size_t scratch_bytes(const Operation &operation) override;
    void launch(const Operation &operation, char *scratch) override;
    // Finds the scratch memory too, and does not wait.
    void launch_in_workspace(const Operation &operation);

private:
    Queue &queue_;
    const Settings &settings_;
    Outcome &outcome_;
};

} // namespace blasgpu::cuda
