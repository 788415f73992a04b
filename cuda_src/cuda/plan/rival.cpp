#include "cuda/plan/rival.hpp"

#include <algorithm>

namespace blasgpu::cuda {

bool beats_plain_arithmetic(const GemmShape &shape, const KernelList &kernels,
                            const Settings &settings, const DeviceProperties &real_gpu,
                            int copies) {
    constexpr double margin = 1.1; // for the error of the estimate
    const blasgpu_type type = kernels.type;
    const double multiply_adds = double(shape.m) * double(shape.n) * double(shape.k) *
                                 double(shape.count) * (is_complex(type) ? 4 : 1);
    // Halves are on the tensor cores already.
    if (is_half(type) || multiply_adds == 0) return false;

    const KernelChoice choice = choose_kernel(shape, kernels, settings, real_gpu);
    const DeviceProperties &gpu = *choice.gpu;
    const double copying =
        copies * 2 * operand_bytes(shape, type) / kOverheads.memory_rate * memory_slowdown(gpu);
    const double own = choice.estimate(shape).seconds(choice.division) + copying;

    const Rates rates = rates_of(gpu);
    // Hopper's own instruction has twice the rate of the A100's.
    const double in_double = std::max(rates.fp64, rates.tensor_fp64 * (gpu.is_hopper() ? 2 : 1));
    const double rate = gpu.multiprocessors * Rates::peak(is_double(type) ? in_double : rates.fp32);
    return margin * own < 1e-9 * multiply_adds / rate;
}

} // namespace blasgpu::cuda
