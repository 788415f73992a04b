#include "dispatch/cost.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "base/arithmetic.hpp"
#include "base/problems/solver_operands.hpp"
#include "base/problems/symmetry.hpp"
#include "cpu/openblas_needs.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/plan/plan.hpp"
#include "cuda/plan/tuned.hpp"
#include "os/threads.hpp"

namespace blasgpu {
namespace {

// Measured on 16 Xeon cores with an H100. The CPU's rates are on the high side and the GPU's on the
// low side, so that a doubtful call stays on the CPU.
constexpr double kBriefSeconds = 500e-6;
// A square result whose side is this times the cores keeps half of them busy.
constexpr double kSideLostPerCore = 12;
// OpenBLAS gives a call with fewer multiply-adds to one thread.
constexpr double kLeastSharedWork = 1 << 19;
constexpr double kSecondsPerCall = 60e-9;
// Of a product's work, for the panels that cover one triangle.
constexpr double kMirroredShare = 0.6;
constexpr double kBytesPerCore = 8e9, kMostCpuBytes = 80e9;
constexpr double kStagedBytesPerCore = 5e9, kMostStagedBytes = 40e9;
constexpr double kPipelineSeconds = 150e-6;
constexpr double kSubstitutionSeconds = 200e-9; // for each row of a solve, whatever its width

// Not measured: low guesses for a consumer GPU under OpenCL. Doubles run at 1/16 of the rate of
// floats there, and a Workload has counted them twice already.
constexpr double kOpenClShareOfPeak = 0.25, kOpenClCostOfDoubles = 8;
constexpr double kOpenClLinkRate = 4e9, kOpenClCallSeconds = 5e-3;

// What a solver costs beyond the products that do most of its arithmetic. These are estimates.
struct SolverCost {
    double gpu_seconds_per_column;
    double cpu_seconds_per_element; // of a, in panels and row swaps that one core does
    double cpu_share_of_gemm;       // of its rate, in the work on a
};
constexpr double kGpuShareOfGemm = 0.75;
// A multiprocessor takes one item of a batch at a time, or this many small ones.
constexpr int kSmallItemsAtOnce = 32;

SolverCost cost_of(Task task) {
    switch (task) {
    case Task::kFactorLu:
    case Task::kFactorAndSolveLu:
    case Task::kSolveGeneral: return {1.3e-6, 2e-9, 0.4};
    case Task::kFactorCholesky:
    case Task::kFactorAndSolveCholesky: return {0.35e-6, 1e-9, 0.5};
    case Task::kFactorQr:
    case Task::kLeastSquares: return {3e-6, 6e-9, 0.25};
    case Task::kInvert:
    case Task::kFormQ: return {2 * kSubstitutionSeconds, 2e-9, 0.3};
    case Task::kSolveTriangle: return {kSubstitutionSeconds, 0, 1};
    default: return {2 * kSubstitutionSeconds, 0, 1};
    }
}

int64_t widest_update(const SolverProblem &problem) {
    const auto [on_a, on_b] = multiply_adds_of(problem);
    return on_a >= on_b ? problem.a.cols : problem.b.cols;
}

double seconds_of_kernels(const SolverProblem &problem, const Settings &settings,
                          const cuda::DeviceProperties &gpu) {
    const Matrix &a = problem.a;
    const int64_t count = item_count(problem), steps = std::min(a.rows, a.cols);
    const bool is_small = std::max(a.rows, a.cols) <= kMostSmallOrder;
    const int64_t waves = ceil_div(count, gpu.multiprocessors * (is_small ? kSmallItemsAtOnce : 1));
    // The rate is that of a product with the shape of the largest update.
    const GemmShape shape{a.rows, widest_update(problem), ceil_div(steps, 2), count};
    const double products = multiply_adds_of(problem).total() /
                            (double(shape.m) * double(shape.n) * double(shape.k) * double(count));
    const double seconds_each =
        cuda::choose_kernel(shape, cuda::kernels_for(a.type), settings, gpu).seconds(shape, false);
    return double(waves) * double(steps) * cost_of(problem.task).gpu_seconds_per_column +
           products * seconds_each / kGpuShareOfGemm;
}

double moved_bytes(const Operand &x) {
    return double(x.matrix.bytes()) * (x.is_general() ? 1 : 0.5) * (x.is_read + x.is_written);
}

double multiply_adds_per_core() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return 50e9;
    if (__builtin_cpu_supports("avx2")) return 35e9;
#endif
    return 20e9;
}

double cpu_seconds_on(int cores, const Workload &work) {
    if (work.multiply_adds < kLeastSharedWork * work.calls && work.calls > 1) cores = 1;
    const double side = std::sqrt(work.result_elements);
    const double busy_cores = std::max(1.0, cores * side / (side + kSideLostPerCore * cores));
    return work.calls * kSecondsPerCall + work.serial_seconds +
           work.multiply_adds / (busy_cores * multiply_adds_per_core()) +
           work.host_bytes / std::min(cores * kBytesPerCore, kMostCpuBytes) +
           work.converted_bytes / kBytesPerCore;
}

double cpu_seconds(const Workload &work) {
    static const int limit = cpu::openblas_thread_limit();
    return cpu_seconds_on(std::min(limit, os::usable_cores()), work);
}

// Too short on the CPU to start CUDA for. The first test spares the smallest calls a system call.
bool is_brief(const Workload &work) {
    return cpu_seconds_on(1, work) < kBriefSeconds || cpu_seconds(work) < kBriefSeconds;
}

double gpu_seconds(const Workload &work, const Settings &settings,
                   const cuda::DeviceProperties &gpu) {
    const int threads = std::min(settings.most_threads(), os::usable_cores());
    const double staging =
        work.host_bytes / std::min(threads * kStagedBytesPerCore, kMostStagedBytes);
    return kPipelineSeconds + std::max(staging, work.link_bytes / gpu.link_rate) +
           work.kernel_seconds(gpu);
}

double gpu_seconds(const Workload &work, const Settings &, const opencl::Device &gpu) {
    const double cost = is_double(work.type) ? kOpenClCostOfDoubles : 1;
    return kOpenClCallSeconds + work.converted_bytes / kBytesPerCore +
           work.link_bytes / kOpenClLinkRate +
           cost * work.multiply_adds / (kOpenClShareOfPeak * gpu.peak_multiply_adds);
}

TunedGpu tuned(const Settings &settings, const opencl::Device &gpu) {
    return {settings.tuning, "opencl device", gpu.name};
}

// The CPU's time, corrected so that the GPU just wins a square product of the crossover's side.
template <class Gpu>
double corrected_cpu_seconds(Workload work, int64_t crossover, const Settings &settings,
                             const Gpu &gpu) {
    const Matrix square{nullptr, work.type, crossover, crossover, crossover};
    const Gemm product{{1}, {0}, square, square, {}, square, work.type};
    Workload even = workload_of(product, settings);
    const double wanted = 1.001 * gpu_seconds(even, settings, gpu), estimated = cpu_seconds(even);
    if (wanted < estimated) return cpu_seconds(work) * wanted / estimated;
    // A slower CPU is put down to its arithmetic, so that what memory limits stays with it.
    even.multiply_adds = 0;
    const double in_memory = cpu_seconds(even);
    work.multiply_adds *= (wanted - in_memory) / (estimated - in_memory);
    return cpu_seconds(work);
}

template <class Gpu>
std::optional<double> compare(const Workload &work, const Settings &settings, const Gpu &gpu) {
    const int64_t crossover = tuned(settings, gpu).crossover(work.type);
    if (crossover == TunedSection::kNever || (!crossover && is_brief(work))) return std::nullopt;
    const double on_cpu =
        crossover ? corrected_cpu_seconds(work, crossover, settings, gpu) : cpu_seconds(work);
    if (gpu_seconds(work, settings, gpu) >= on_cpu) return std::nullopt;
    return on_cpu;
}

} // namespace

Workload workload_of(const Gemm &gemm, const Settings &settings) {
    Workload work;
    work.type = gemm.compute_type;
    const bool mirrors = is_mirrored(gemm);
    work.multiply_adds = double(gemm.d.elements()) * double(gemm.k()) *
                         cost_in_floats(gemm.compute_type) * (mirrors ? kMirroredShare : 1);
    work.calls = gemm.has_product() && !gemm.is_one_wide_product() ? double(gemm.d.count) : 1;
    work.result_elements = double(gemm.d.elements()) / work.calls;
    const auto add = [&](const Matrix &operand, blasgpu_type on_link) {
        const double bytes = double(operand.bytes());
        work.host_bytes += bytes;
        work.link_bytes += double(operand.elements()) * size_of(on_link);
        if (operand.type != sum_type_of(gemm.compute_type) || !operand.plain())
            work.converted_bytes += bytes;
    };
    add(gemm.a, gemm.compute_type);
    if (!mirrors) add(gemm.b, gemm.compute_type);
    for (const Matrix *term : {&gemm.c, &gemm.d}) add(*term, gemm.result_type());
    work.kernel_seconds = [&](const cuda::DeviceProperties &gpu) {
        return cuda::choose_kernel(gemm.shape(), cuda::kernels_for(gemm.compute_type), settings,
                                   gpu)
            .seconds(gemm.shape(), /*same_a=*/false);
    };
    return work;
}

Workload workload_of(const Operation &level_3, const Settings &settings) {
    Workload work;
    work.type = level_3.type;
    const GemmShape shape = level_3.like_product();
    work.multiply_adds =
        double(shape.m) * double(shape.n) * double(shape.k) * cost_in_floats(level_3.type);
    work.result_elements = double(shape.m) * double(shape.n);
    for (const Operand *operand : level_3.operands()) work.host_bytes += moved_bytes(*operand);
    work.link_bytes = work.host_bytes;
    work.kernel_seconds = [&, shape](const cuda::DeviceProperties &gpu) {
        const double steps = level_3.kind == Kind::kSolve ? double(shape.m) : 0;
        return steps * kSubstitutionSeconds +
               cuda::choose_kernel(shape, cuda::kernels_for(level_3.type), settings, gpu)
                   .seconds(shape, false);
    };
    return work;
}

Workload workload_of(const SolverProblem &problem, const Settings &settings) {
    const SolverCost cost = cost_of(problem.task);
    const auto [on_a, on_b] = multiply_adds_of(problem);
    Workload work;
    work.type = problem.a.type;
    work.multiply_adds = (on_a / cost.cpu_share_of_gemm + on_b) * cost_in_floats(work.type);
    work.calls = double(item_count(problem));
    work.result_elements = double(problem.a.rows) * double(widest_update(problem));
    work.serial_seconds = double(problem.a.elements()) * cost.cpu_seconds_per_element;
    for (const Operand &operand : operands_of(problem)) work.host_bytes += moved_bytes(operand);
    work.link_bytes = work.host_bytes;
    work.kernel_seconds = [&](const cuda::DeviceProperties &gpu) {
        return seconds_of_kernels(problem, settings, gpu);
    };
    return work;
}

bool is_plainly_brief(const Gemm &gemm, const Settings &settings) {
    constexpr double most_work = 1 << 12;
    const double work = double(gemm.d.elements()) * double(std::max<int64_t>(gemm.k(), 1));
    if (work > most_work) return false;
    const auto side = double(settings.tuning->least_crossover(gemm.compute_type));
    return work < side * side * side;
}

bool is_plainly_brief(const SolverProblem &problem) {
    constexpr int64_t most_elements = 1 << 10;
    return problem.a.elements() <= most_elements && problem.b.elements() <= most_elements;
}

bool is_worth_a_gpu(const Workload &work, const Settings &settings) {
    const auto fast_gpu_beats = [&](double on_cpu) {
        return gpu_seconds(work, settings, cuda::reference_gpu()) < on_cpu;
    };
    if (!is_brief(work) && fast_gpu_beats(cpu_seconds(work))) return true;
    const int64_t side = settings.tuning->least_crossover(work.type);
    return work.multiply_adds >= double(side) * side * side * cost_in_floats(work.type) &&
           fast_gpu_beats(corrected_cpu_seconds(work, side, settings, cuda::reference_gpu()));
}

std::optional<double> cpu_seconds_if_slower(const Workload &work, const Settings &settings,
                                            const cuda::DeviceProperties &gpu) {
    return compare(work, settings, gpu);
}

std::optional<double> cpu_seconds_if_slower(const Workload &work, const Settings &settings,
                                            const opencl::Device &gpu) {
    if (!gpu.keeps_promise(work.type)) return std::nullopt;
    return compare(work, settings, gpu);
}

} // namespace blasgpu
