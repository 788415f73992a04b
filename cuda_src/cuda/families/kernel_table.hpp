// The kernels that can serve a product, and the measured times by which one is chosen.
#pragma once

#include "cuda/plan/family.hpp"

namespace blasgpu::cuda {

KernelList kernels_for(blasgpu_type compute_type);

} // namespace blasgpu::cuda
