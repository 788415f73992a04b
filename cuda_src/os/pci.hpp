#pragma once

#include <optional>

namespace blasgpu::os {

// The bytes a second that a PCIe device can move one way, in the slot where it sits.
std::optional<double> pcie_rate(int domain, int bus, int device);

} // namespace blasgpu::os
