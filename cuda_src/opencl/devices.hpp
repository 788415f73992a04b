// The devices of every OpenCL platform, and which of them a call gets.
#pragma once

#include <vector>

#include "base/settings.hpp"
#include "opencl/api.hpp"

namespace blasgpu::opencl {

struct Device {
    Handle id;
    std::string name, platform;
    bool is_gpu, is_cpu, has_double, keeps_subnormal_floats;
    size_t memory_bytes, most_buffer_bytes;
    double peak_multiply_adds; // of floats in a second, roughly

    bool can_compute(blasgpu_type type) const;
    // Whether it also keeps subnormals, which OpenCL requires only in double.
    bool keeps_promise(blasgpu_type type) const;
};

const std::vector<Device> &devices();
// Why no call can run, or NULL.
const char *why_unavailable();
bool lost_by_fork();

// For the opencl back end. It fails if there is none.
const Device &select_device(const Settings &settings);
// For auto, which takes only a GPU. NULL if there is none.
const Device *gpu_for_auto(const Settings &settings);

// One for each device, kept for good, since CLBlast caches its compiled kernels by context.
Handle context_of(const Device &device);

} // namespace blasgpu::opencl
