#include "cuda/plan/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "cuda/plan/tiny_plan.hpp"

namespace blasgpu::cuda {
namespace {

// How many times longer a multiprocessor takes than the H100's, which has 128 FP32 units and 64 for
// FP64.
double slowdown(const DeviceProperties &gpu, blasgpu_type type) {
    struct Units {
        double fp32, fp64;
    };
    const auto units = [&]() -> Units {
        switch (gpu.capability_major * 10 + gpu.capability_minor) {
        case 60:
        case 70:
        case 80: return {64, 32};
        case 61:
        case 62: return {128, 4};
        case 72:
        case 75: return {64, 2};
        case 90:
        case 100: return {128, 64};
        default: return {128, 2};
        }
    }();
    return is_double(type) ? 64 / units.fp64 : 128 / units.fp32;
}

} // namespace

double operand_bytes(const GemmShape &shape, blasgpu_type type) {
    const double m = shape.m, n = shape.n, k = shape.k;
    return ((m + n) * k + m * n) * double(shape.count) * size_of(type);
}

double packed_bytes(const Kernel &kernel, const GemmShape &shape, blasgpu_type type, bool same_a) {
    auto [m, n, k, count] = shape;
    switch (kernel.method) {
    case Method::kSplitFp16:
        m = round_up(m, kernel.rows / kernel.multiprocessors), n = round_up(n, kernel.cols);
        k = round_up(k, kernel.step);
        break;
    case Method::kWgmma:
    case Method::kWgmmaTf32:
        m = round_up(m, is_complex(type) ? 8 : 1), k = round_up(k, 32 / size_of(type));
        break;
    default: return 0;
    }
    const double a_lines = same_a ? 0 : double(m) * (is_complex(type) ? 2 : 1);
    return (a_lines + double(n)) * double(k) * double(count) * size_of(type);
}

Estimate::Estimate(const KernelChoice &choice, const GemmShape &shape, bool same_a)
    : choice_(choice) {
    const Kernel &kernel = *choice.kernel;
    groups = std::max(1, choice.gpu->multiprocessors / kernel.multiprocessors);
    if (kernel.method == Method::kTiny) {
        const TinyGroup group(shape, choice.type);
        tiles = ceil_div(shape.count, group.items);
        steps = ceil_div(shape.k, group.depth);
        step_length_ = double(group.depth) / kernel.step;
    } else {
        tiles = ceil_div(shape.m, kernel.rows) * ceil_div(shape.n, kernel.cols) * shape.count;
        steps = ceil_div(shape.k, kernel.step);
    }
    if (choice.triangle.place == Triangle::kInResult) {
        const auto counts =
            TriangleOfTiles{shape.m, kernel.rows, kernel.cols, choice.triangle.is_lower}.counts();
        tiles = counts.needed, masked_tiles = counts.needed - counts.inside;
    }
    const uint64_t side_bits = uint64_t(shape.m | shape.n | shape.k) * size_of(choice.type);
    step_length_ *= 1 + kernel.ragged * (side_bits % 32 ? 1 : side_bits % 128 ? 0.5 : 0);
    const double bytes = operand_bytes(shape, choice.type);
    memory_seconds_ = bytes > kOverheads.cache_bytes ? bytes / kOverheads.memory_rate : 0;
    packed_bytes_ = packed_bytes(kernel, shape, choice.type, same_a);
    // Only unaligned halves are packed. The layout decides that, but must not sway the result.
    if (kernel.method == Method::kWgmma) packed_bytes_ *= side_bits % 16 ? 0.75 : 0;
}

double Estimate::seconds(const Division &division) const {
    // Tiles skip half of a triangular factor, but one of them has all of k.
    const bool skips = choice_.triangle.is_in_factor();
    const int64_t uncut = division.parts == 1 ? division.tiles() : division.whole_tiles;
    double in_tiles = tile_seconds(skips ? ceil_div(uncut, 2) : uncut, double(steps));
    if (division.cut_tiles == 0) return call_seconds(in_tiles, 0);
    if (division.parts > 1)
        in_tiles += tile_seconds(division.partial_tiles(),
                                 double(division.part_depth) / choice_.kernel->step);
    KernelChoice divided = choice_;
    divided.division = division;
    return call_seconds(in_tiles, double(divided.partial_bytes()));
}

double Estimate::least_seconds_if_cut() const {
    const double each = choice_.kernel->shared.seconds(double(steps) * step_length_);
    return call_seconds(double(tiles) / double(groups) * each, 1);
}

// The busiest multiprocessor sets the time.
double Estimate::tile_seconds(int64_t count, double step_count) const {
    const Kernel &kernel = *choice_.kernel;
    const int64_t each = ceil_div(count, groups);
    return std::max(each * kernel.shared.seconds(step_count * step_length_),
                    ceil_div(each, kernel.resident) *
                        kernel.alone.seconds(step_count * step_length_));
}

double Estimate::call_seconds(double in_tiles, double partial_bytes) const {
    // The longer of computing and memory, and somewhat more where they are close.
    const auto fourth = [](double x) { return x * x * x * x; };
    const double computing = in_tiles * slowdown(*choice_.gpu, choice_.type);
    double on_gpu = kOverheads.start_seconds +
                    std::sqrt(std::sqrt(fourth(computing) + fourth(memory_seconds_)));
    int launches = 1;
    if (partial_bytes > 0) {
        on_gpu += kOverheads.summing_seconds + partial_bytes / kOverheads.summing_rate;
        launches += 1;
    }
    if (packed_bytes_ > 0) {
        on_gpu += kOverheads.packing_seconds + packed_bytes_ / kOverheads.packing_rate;
        launches += 2;
    }
    // Launches run ahead of the GPU. Where they are the limit, the lighter kernel still wins.
    return std::max(on_gpu, launches * kOverheads.launch_seconds) + on_gpu / 20;
}

} // namespace blasgpu::cuda
