// The memory that the library hands to its callers, and finding out where a pointer points.
#pragma once

#include <cstddef>

namespace blasgpu {

namespace cuda {
class Backend;
}

// `device` is a GPU's index or kHost.
void *allocate(int device, size_t bytes);
// Host memory, which is pinned unless `device` is kHost.
void *allocate_pinned(int device, size_t bytes);
// Rejects a pointer that neither of those gave.
void deallocate(void *pointer);
// These two follow the order of a context's stream. Without one, freeing waits.
void *allocate_in_order(cuda::Backend &gpu, int device, size_t bytes);
void deallocate_in_order(cuda::Backend *gpu, void *pointer);
size_t allocated_bytes(int device);
// Each entry point starts with this.
void begin_locating();
// The GPU that holds a pointer from the caller, or kHost. Never starts CUDA.
int locate(const void *pointer);

} // namespace blasgpu
