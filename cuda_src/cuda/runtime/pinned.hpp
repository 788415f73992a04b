// Host memory that GPUs can reach. Needs no CUDA header.
#pragma once

#include "base/matrix.hpp"

namespace blasgpu::cuda {

// Lets every GPU reach host memory.
void pin(int device, void *memory, size_t bytes);
// Waits for the work that may use the memory.
void unpin(int device, void *memory) noexcept;
// Whether the current GPU can reach all of a host range, whoever pinned it.
bool is_pinned(AddressRange range);
// Where kernels find such memory. Under WSL2, that is not where the host does.
void *address_on_gpu(const void *pinned);

} // namespace blasgpu::cuda
