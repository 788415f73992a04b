#include "core/cost.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>

#include "cuda/plan.hpp"
#include "os/threads.hpp"

namespace blasgpu {
namespace {

// Measured on 16 Xeon cores with an H100. The CPU's rates are on the high side and the GPU's on the
// low side, so that a doubtful call stays on the CPU.
constexpr double kBriefSeconds = 500e-6;
// A square result whose side is this times the cores keeps half of them busy.
constexpr double kSideLostPerCore = 12;
constexpr double kBytesPerCore = 8e9, kMostCpuBytes = 80e9;
constexpr double kStagedBytesPerCore = 5e9, kMostStagedBytes = 40e9;
constexpr double kPipelineSeconds = 150e-6;

double multiply_adds_per_core() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return 50e9;
    if (__builtin_cpu_supports("avx2")) return 35e9;
#endif
    return 20e9;
}

// From OpenBLAS's variables, because loading it to ask would start its threads.
int openblas_thread_limit() {
    for (const char *variable : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"})
        if (const char *value = std::getenv(variable); value && std::atoi(value) > 0)
            return std::atoi(value);
    return INT_MAX;
}

double cpu_seconds_on(int cores, const Workload &work) {
    const double side = std::sqrt(work.result_elements);
    const double busy_cores = std::max(1.0, cores * side / (side + kSideLostPerCore * cores));
    return work.multiply_adds / (busy_cores * multiply_adds_per_core()) +
           work.host_bytes / std::min(cores * kBytesPerCore, kMostCpuBytes) +
           work.converted_bytes / kBytesPerCore;
}

} // namespace

Workload workload_of(const Gemm &gemm, const Settings &settings) {
    Workload work;
    work.multiply_adds = double(gemm.m()) * double(gemm.n()) * double(gemm.k());
    work.result_elements = double(gemm.d.elements());
    for (const Matrix *operand : {&gemm.a, &gemm.b, &gemm.c, &gemm.d}) {
        const double bytes = double(operand->bytes());
        work.host_bytes += bytes;
        work.link_bytes += double(operand->elements()) * size_of(gemm.compute_type);
        if (operand->type != gemm.compute_type || !operand->plain()) work.converted_bytes += bytes;
    }
    work.kernel_seconds = [&](const cuda::DeviceProperties &gpu) {
        return cuda::choose_kernel(gemm.m(), gemm.n(), gemm.k(), settings, gpu)
            .seconds(gemm.m(), gemm.n(), gemm.k(), /*same_a=*/false);
    };
    return work;
}

std::optional<double> cpu_seconds_unless_brief(const Workload &work) {
    // This test spares the smallest calls a system call.
    if (cpu_seconds_on(1, work) < kBriefSeconds) return std::nullopt;
    static const int limit = openblas_thread_limit();
    const double seconds = cpu_seconds_on(std::min(limit, os::usable_cores()), work);
    if (seconds < kBriefSeconds) return std::nullopt;
    return seconds;
}

double gpu_seconds(const Workload &work, const Settings &settings,
                   const cuda::DeviceProperties &gpu) {
    const int threads = std::min(settings.most_threads(), os::usable_cores());
    const double staging =
        work.host_bytes / std::min(threads * kStagedBytesPerCore, kMostStagedBytes);
    return kPipelineSeconds + std::max(staging, work.link_bytes / gpu.link_rate) +
           work.kernel_seconds(gpu);
}

} // namespace blasgpu
