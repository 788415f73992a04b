// Kernels start through the driver. The runtime would look each one up again at every launch, which
// shows in a small call.
#pragma once

#include <cuda.h>

namespace blasgpu::cuda {

// Only within a DeviceScope.
void launch_kernel(const void *kernel, const CUlaunchConfig &config, void **arguments);

} // namespace blasgpu::cuda
