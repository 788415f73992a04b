// How fast each kind of GPU is, from its maker's figures.
#pragma once

#include "base/settings.hpp"
#include "cuda/plan/gpu.hpp"

namespace blasgpu::cuda {

// For one multiprocessor.
struct Rates {
    double fp32, fp64; // multiply-adds in a cycle
    // The same through mma.sync. FP16 has FP32 sums, and TF32 has half of its rate.
    double tensor_fp64, tensor_fp16, tensor_int8;
    double memory; // in bytes a nanosecond

    bool has_fast_fp64() const { return fp64 >= 32; }
    // Multiply-adds in a nanosecond: the most there can be, and those of a well-fed kernel.
    static double peak(double in_a_cycle) { return 1.7 * in_a_cycle; }
    static double sustained(double in_a_cycle) { return 0.9 * peak(in_a_cycle); }
};

Rates rates_of(const DeviceProperties &gpu);
// How many times longer a pass through its memory takes than on the reference GPU.
double memory_slowdown(const DeviceProperties &gpu);

// The GPU on which the constants were measured. It stands for any, until CUDA has been started.
const DeviceProperties &reference_gpu();
// The GPU that plans and launches are for: this one, or the lesser one that `kernels` names.
const DeviceProperties &as_planned(const DeviceProperties &gpu, const Settings &settings);

} // namespace blasgpu::cuda
