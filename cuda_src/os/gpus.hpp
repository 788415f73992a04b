// What the system says about GPUs, without starting CUDA.
#pragma once

#include <optional>

namespace blasgpu::os {

// Whether NVIDIA's driver is running, and CUDA_VISIBLE_DEVICES does not hide every GPU.
bool may_have_gpu();

// The bytes a second that a PCIe device can move one way, in the slot where it sits.
std::optional<double> pcie_rate(int domain, int bus, int device);

} // namespace blasgpu::os
