// What the system says about GPUs, without starting CUDA.
#pragma once

#include <optional>

namespace blasgpu::os {

// Whether CUDA_VISIBLE_DEVICES hides every GPU.
bool are_gpus_hidden();
// Whether the PCI bus has one of NVIDIA's GPUs, with or without a driver.
bool has_nvidia_card();
// Whether the driver of any maker's GPU is running.
bool may_have_opencl_gpu();

// The bytes a second that a PCIe device can move one way, in the slot where it sits.
std::optional<double> pcie_rate(int domain, int bus, int device);

} // namespace blasgpu::os
