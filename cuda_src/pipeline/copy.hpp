#pragma once

#include "pipeline/schedule.hpp"

namespace blasgpu::pipeline {

// Copies bytes between the host and the device, either way, once the compute lane is idle.
void copy_bytes(const Call &call, void *destination, const void *source, size_t bytes,
                bool to_host);

} // namespace blasgpu::pipeline
