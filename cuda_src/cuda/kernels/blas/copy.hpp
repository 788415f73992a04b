#pragma once

#include "base/matrix.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {

// Each side is in device or pinned memory. A copy engine serves where it can, and else a kernel
// that converts. Padding is neither read nor written.
void queue_copy(Stream stream, const Copy &copy);

} // namespace blasgpu::cuda
