// The GPUs of this process. Needs no CUDA header.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/matrix.hpp"

namespace blasgpu::cuda {

struct DeviceProperties {
    std::string name;
    size_t memory_bytes;
    int capability_major;
    int capability_minor;
    int multiprocessors;
    double link_rate; // in bytes a second, one way

    // sm_90a code runs on compute capability 9.0 and on no later one.
    bool is_hopper() const { return capability_major == 9 && capability_minor == 0; }
};

// These two never start CUDA.
bool lost_by_fork();
// Nothing, until someone has loaded the driver. No pointer can be a device pointer before that.
std::optional<int> device_of(const void *pointer);

// NULL if there is a usable GPU.
const char *why_unavailable();
// Even an unusable one counts, unless the user has hidden it.
bool is_any_gpu_present();
int device_count();
const DeviceProperties &properties(int device);

// Returns it, or fails if there is no such GPU.
int existing_device(int device);
// Returns `wanted`, or the thread's current GPU if that is negative. Fails if it is unusable.
int select_device(int wanted);

size_t free_bytes(int device);
void *allocate(int device, size_t bytes);
// Waits for the work that may use the memory.
void deallocate(int device, void *pointer) noexcept;

// Lets every GPU reach host memory.
void pin(int device, void *memory, size_t bytes);
// Waits for the work that may use the memory.
void unpin(int device, void *memory) noexcept;
// Whether the current GPU can reach all of a host range, whoever pinned it.
bool is_pinned(AddressRange range);
// Where kernels find such memory. Under WSL2, that is not where the host does.
void *address_on_gpu(const void *pinned);

} // namespace blasgpu::cuda
