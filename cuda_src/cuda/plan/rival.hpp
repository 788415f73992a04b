// Whether a product is worth taking from a library that uses the GPU's own arithmetic, as cuBLAS
// does by default.
#pragma once

#include "cuda/plan/plan.hpp"

namespace blasgpu::cuda {

// No such library beats the published rate, so this needs no model of it. `copies` says how often
// the operands are copied beside the product.
bool beats_plain_arithmetic(const GemmShape &shape, const KernelList &kernels,
                            const Settings &settings, const DeviceProperties &gpu, int copies = 0);

} // namespace blasgpu::cuda
