// What the tuning file says of a CUDA GPU.
#pragma once

#include "base/settings.hpp"
#include "base/tuning.hpp"
#include "cuda/plan/gpu.hpp"
#include "pipeline/device.hpp"

namespace blasgpu::cuda {

inline TunedGpu tuned(const Settings &settings, const DeviceProperties &gpu) {
    return {settings.tuning, "device", gpu.name, gpu.architecture()};
}

// The threads setting comes before the file.
inline pipeline::Copying copying_for(const Settings &settings, const DeviceProperties &gpu) {
    const TunedGpu file = tuned(settings, gpu);
    const bool file_decides = settings.threads == Settings::kAnyThreads && file.threads();
    return {file_decides ? file.threads() : settings.most_threads(), file.chunk_bytes()};
}

} // namespace blasgpu::cuda
