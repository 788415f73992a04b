// The process's pool of pinned memory, through which pageable arrays cross the link.
#pragma once

#include <vector>

#include "pipeline/device.hpp"

namespace blasgpu::pipeline {

// The chunks that one call has borrowed.
class Chunks {
public:
    struct Page {
        char *memory;
        int pinned_by; // but every device can use it
    };

    Chunks() = default;
    Chunks(const Chunks &) = delete;
    Chunks &operator=(const Chunks &) = delete;
    ~Chunks();

    // Gets `wanted` chunks, or fewer if pinned memory is short. Fails without two.
    void borrow(Device &device, int wanted, int64_t chunk_bytes);
    const std::vector<char *> &all() const { return chunks_; }

private:
    std::vector<Page> pages_;
    std::vector<char *> chunks_;
};

// Gives the memory that no call is using back to the system.
void release_idle_chunks(void (*unpin)(int device, void *memory));

} // namespace blasgpu::pipeline
