// The GPUs of this process. Needs no CUDA header.
#pragma once

#include <optional>

#include "base/matrix.hpp"
#include "cuda/plan/gpu.hpp"

namespace blasgpu::cuda {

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

// The GPU that the calling thread has selected, or else the first.
int current_device();
// Returns it, or fails if there is no such GPU.
int existing_device(int device);
// Returns `wanted`, or the thread's current GPU if that is negative. Fails if it is unusable.
int select_device(int wanted);

} // namespace blasgpu::cuda
