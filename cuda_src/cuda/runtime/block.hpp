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

} // namespace blasgpu::cuda
