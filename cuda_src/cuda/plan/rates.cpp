#include "cuda/plan/rates.hpp"

#include <algorithm>
#include <list>
#include <mutex>

namespace blasgpu::cuda {
namespace {

// These sum FP16 products in FP32 at half the rate of their professional twins.
bool has_halved_sums(const std::string &name) {
    const auto has = [&](const char *word) { return name.find(word) != std::string::npos; };
    return has("GeForce") || (has("L40") && !has("L40S"));
}

} // namespace

Rates rates_of(const DeviceProperties &gpu) {
    switch (gpu.architecture()) {
    case 60:
    case 70: return {64, 32, 0, 0, 0, 12};
    case 61:
    case 62: return {128, 4, 0, 0, 0, 16};
    case 72:
    case 75: return {64, 2, 0, 0, 0, 9};
    case 80: return {64, 32, 64, 1024, 2048, 17};
    case 90: return {128, 64, 64, 1280, 2560, 25};
    case 100: return {128, 64, 64, 1024, 2048, 54};
    case 103: return {128, 2, 2, 1024, 128, 50};
    default: return {128, 2, 2, has_halved_sums(gpu.name) ? 256. : 512., 1024, 9};
    }
}

double memory_slowdown(const DeviceProperties &gpu) {
    if (gpu.is_hopper()) return 1;
    const auto rate = [](const DeviceProperties &x) {
        return x.multiprocessors * rates_of(x).memory;
    };
    return rate(reference_gpu()) / rate(gpu);
}

const DeviceProperties &reference_gpu() {
    static const auto *gpu = new DeviceProperties{"H100", size_t(80) << 30, 9, 0, 132, 55e9};
    return *gpu;
}

const DeviceProperties &as_planned(const DeviceProperties &gpu, const Settings &settings) {
    const bool is_a100 = settings.kernels == Kernels::kSm80;
    if (!(is_a100 || settings.kernels == Kernels::kSm86) || !gpu.has_mma() || gpu.is_pretended)
        return gpu;
    DeviceProperties lesser = gpu;
    lesser.name += is_a100 ? " as an A100" : " as a GeForce";
    lesser.capability_major = 8, lesser.capability_minor = is_a100 ? 0 : 6;
    lesser.shared_bytes = std::min(gpu.shared_bytes, (is_a100 ? 163 : 99) << 10);
    lesser.is_pretended = true;

    // Choices keep their GPU's address.
    static std::mutex mutex;
    static auto &known = *new std::list<DeviceProperties>;
    const std::lock_guard lock(mutex);
    for (const DeviceProperties &x : known)
        if (x.name == lesser.name && x.multiprocessors == lesser.multiprocessors) return x;
    return known.emplace_back(lesser);
}

} // namespace blasgpu::cuda
