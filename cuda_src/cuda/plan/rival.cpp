#include "cuda/plan/rival.hpp"

#include <algorithm>

namespace blasgpu::cuda {
namespace {

// How many times the time at the peak rate our estimate may be. For an H100, each is below the
// least at which a call lost to cuBLAS 13.1, among 700 of seeded shapes. Elsewhere it is not known
// how far the rival falls short of that rate.
double allowance(Rival rival, bool is_in_double, const Settings &settings,
                 const DeviceProperties &gpu) {
    if (!gpu.is_hopper() || settings.accuracy == BLASGPU_ACCURACY_STRICT ||
        settings.kernels == Kernels::kPortable)
        return 0.9;
    switch (rival) {
    case Rival::kRankK: return is_in_double ? 1.15 : 3;
    case Rival::kMirroredProduct: return is_in_double ? 1.25 : 3;
    case Rival::kTriangular: return is_in_double ? 2 : 3;
    default: return is_in_double ? 1 : 1.15;
    }
}

} // namespace

bool beats(Rival rival, const GemmShape &shape, const KernelList &kernels, const Settings &settings,
           const DeviceProperties &real_gpu, bool is_copied) {
    const blasgpu_type type = kernels.type;
    const double multiply_adds = double(shape.m) * double(shape.n) * double(shape.k) *
                                 double(shape.count) * (is_complex(type) ? 4 : 1);
    // Halves are on the tensor cores already.
    if (is_half(type) || multiply_adds == 0) return false;

    const KernelChoice choice = choose_kernel(shape, kernels, settings, real_gpu);
    const DeviceProperties &gpu = *choice.gpu;
    const double copying =
        is_copied * 2 * operand_bytes(shape, type) / kOverheads.memory_rate * memory_slowdown(gpu);
    const double own = choice.estimate(shape).seconds(choice.division) + copying;

    const Rates rates = rates_of(gpu);
    // Hopper's own instruction has twice the rate of the A100's.
    const double in_double = std::max(rates.fp64, rates.tensor_fp64 * (gpu.is_hopper() ? 2 : 1));
    const double rate = gpu.multiprocessors * Rates::peak(is_double(type) ? in_double : rates.fp32);
    return own < allowance(rival, is_double(type), settings, gpu) * 1e-9 * multiply_adds / rate;
}

} // namespace blasgpu::cuda
