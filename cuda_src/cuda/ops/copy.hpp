#pragma once

#include <cuda_runtime.h>

#include "base/matrix.hpp"

namespace blasgpu::cuda {

// Each side is in device or pinned memory. A copy engine serves where it can, and else a kernel
// that converts. Padding is neither read nor written.
void queue_copy(cudaStream_t stream, const Copy &copy);

} // namespace blasgpu::cuda
