// Device memory that is allocated and freed in the order of a stream. Needs no CUDA header.
#pragma once

#include <cstddef>
#include <memory>

#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {

struct Block {
    int device;
    void *pointer;
    size_t bytes;
    bool is_pooled = false;
    // For memory that graphs use too. The last owner frees it.
    std::shared_ptr<void> owner{};
    Home home{};
};

// Outside the pool.
Block allocate_block(int device, size_t bytes);

// `stream` is a cudaStream_t, and may be under capture.
Block allocate_in_order(int device, void *stream, size_t bytes);
void deallocate_in_order(Block block, void *stream);
// Waits for the work that may use the memory.
void deallocate(Block block) noexcept;

// Waits, and gives the GPU what the pool does not use. Returns whether there was any.
bool trim_pool(int device) noexcept;
// The same for every GPU that has a pool. It never starts CUDA.
void trim_pools();
size_t pool_bytes(int device);

} // namespace blasgpu::cuda
