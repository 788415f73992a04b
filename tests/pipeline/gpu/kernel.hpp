// The pipeline's GEMM kernel, on the host.
#pragma once

#include "cuda/plan/plan.hpp"
#include "gpu/device.hpp"

namespace simulated {

class Kernel : public blasgpu::pipeline::GemmKernel {
public:
    Kernel(Device &device, const blasgpu::cuda::KernelChoice &choice, blasgpu_type compute_type)
        : device_(device), choice_(choice), compute_type_(compute_type) {}

    size_t scratch_bytes(const blasgpu::GemmShape &shape) const override;
    double seconds(const blasgpu::GemmShape &shape, bool same_a) const override;
    void launch(const blasgpu::Gemm &tile, char *scratch, bool same_a) override;

private:
    Device &device_;
    const blasgpu::cuda::KernelChoice choice_;
    const blasgpu_type compute_type_;
};

// With `scratch`, it multiplies the copy of A that is there, which `same_a` keeps from last time.
// Without, it reads its inputs while it writes, so that an overlap does harm.
void multiply(const blasgpu::Gemm &tile, char *scratch, bool same_a,
              blasgpu::cuda::Triangle triangle = {});

} // namespace simulated
