// Device memory, and the pool that gives it out in the order of a stream. Needs no CUDA header.
#pragma once

#include "cuda/runtime/block.hpp"

namespace blasgpu::cuda {

size_t free_bytes(int device);
// These two are outside the pool.
void *allocate(int device, size_t bytes);
Block allocate_block(int device, size_t bytes);

// `stream` is a cudaStream_t, and may be under capture.
Block allocate_in_order(int device, void *stream, size_t bytes);
void deallocate_in_order(Block block, void *stream);
// These two wait for the work that may use the memory.
void deallocate(int device, void *pointer) noexcept;
void deallocate(Block block) noexcept;

// Waits, and gives the GPU what the pool does not use. Returns whether there was any.
bool trim_pool(int device) noexcept;
// The same for every GPU that has a pool. It never starts CUDA.
void trim_pools();
size_t pool_bytes(int device);

// For a guest. Fails with BLASGPU_ERROR_OUT_OF_MEMORY if allocating that much on the stream would
// leave less than a 16th of the GPU's memory free.
void require_ample_room(int device, void *stream, size_t bytes);

} // namespace blasgpu::cuda
