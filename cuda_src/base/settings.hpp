#pragma once

#include <cstddef>
#include <cstdint>

#include "blasgpu.h"

namespace blasgpu {

struct Tuning;

enum class Kernels { kAuto, kPortable, kSm80, kSm86 };
enum class OpenBlasCopy { kAuto, kBundled, kNumpy };

struct Settings {
    static constexpr size_t kNoLimit = SIZE_MAX;
    static constexpr int kAnyDevice = -1;
    static constexpr int kAnyThreads = -1;

    blasgpu_backend backend = BLASGPU_BACKEND_AUTO;
    blasgpu_accuracy accuracy = BLASGPU_ACCURACY_STANDARD;
    Kernels kernels = Kernels::kAuto;
    size_t memory_limit = kNoLimit;
    bool log = false;
    int device = kAnyDevice;
    int opencl_device = kAnyDevice;
    int threads = kAnyThreads;
    OpenBlasCopy openblas = OpenBlasCopy::kAuto;
    bool is_guest = false;          // see blasgpu_set_guest
    const Tuning *tuning = nullptr; // never NULL in a context

    // More would only wait for the link.
    int most_threads() const { return threads == kAnyThreads ? 16 : threads; }
};

} // namespace blasgpu
