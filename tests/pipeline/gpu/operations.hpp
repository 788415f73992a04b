// The pipeline's kernels for every routine but gemm, on the host.
#pragma once

#include "gpu/device.hpp"

namespace simulated {

class OperationKernels : public blasgpu::pipeline::OperationKernels {
public:
    explicit OperationKernels(Device &device) : device_(device) {}

    size_t scratch_bytes(const blasgpu::Operation &operation) override;
    void launch(const blasgpu::Operation &operation, char *scratch) override;
    // It stays queued, so that the next call has earlier work to wait for.
    void launch_in_workspace(const blasgpu::Operation &operation, size_t memory_limit);

private:
    std::function<void()> work_for(const blasgpu::Operation &operation, char *scratch);

    Device &device_;
};

} // namespace simulated
