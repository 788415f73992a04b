#include "dispatch/temporary.hpp"

#include <exception>

namespace blasgpu {

Temporary::~Temporary() {
    try {
        if (block_) cuda::deallocate_in_order(std::move(*block_), gpu_.stream(device_));
    } catch (const std::exception &) {
        // A broken GPU will show in the next call to it.
    }
}

void *Temporary::allocate(size_t bytes) {
    if (settings_.is_guest) cuda::require_ample_room(device_, gpu_.stream(device_), bytes);
    block_ = cuda::allocate_in_order(device_, gpu_.stream(device_), bytes);
    return block_->pointer;
}

void *Temporary::copy(const void *source, int from, size_t bytes) {
    void *memory = allocate(bytes);
    gpu_.copy(settings_, memory, device_, source, from, bytes);
    return memory;
}

} // namespace blasgpu
