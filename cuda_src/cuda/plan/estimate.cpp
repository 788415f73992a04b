#include "cuda/plan/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace blasgpu::cuda {

// Measured on an H100 SXM, as the kernel table was.
constexpr Overheads kOverheads = [] {
    Overheads measured{};
    measured.launch_seconds = 4.2e-6;
    measured.start_seconds = 2.3e-6, measured.memory_rate = 2.5e12, measured.cache_bytes = 32e6;
    measured.summing_seconds = 3e-6, measured.summing_rate = 3e12;
    measured.packing_seconds = 2.9e-6, measured.packing_rate = 0.93e12;
    return measured;
}();

double operand_bytes(const GemmShape &shape, blasgpu_type type) {
    const double m = shape.m, n = shape.n, k = shape.k;
    return ((m + n) * k + m * n) * double(shape.count) * size_of(type);
}

Estimate::Estimate(const Kernel &kernel, const DeviceProperties &gpu, const GemmShape &shape,
                   blasgpu_type type, Triangle triangle, bool same_a)
    : tiles(kernel.family->tiles(kernel, shape, type)),
      groups(std::max(1, gpu.multiprocessors / kernel.multiprocessors)), kernel_(kernel),
      type_(type), has_triangular_factor_(triangle.is_in_factor()),
      slowdown_(kernel.family->slowdown(kernel, gpu, type)), memory_slowdown_(memory_slowdown(gpu)),
      packed_bytes_(kernel.family->timed_packed_bytes(shape, type, same_a)),
      own_seconds_(kernel.family->own_seconds(shape, type, triangle, gpu)) {
    if (!triangle.is_listed) {
        masked_tiles = tiles.count;
    } else if (triangle.place == Triangle::kInResult) {
        const auto counts =
            TriangleOfTiles{shape.m, kernel.rows, kernel.cols, triangle.is_lower}.counts();
        tiles.count = counts.needed, masked_tiles = counts.needed - counts.inside;
    }
    const double raggedness = are_sides_multiples_of(128, shape, type)  ? 0
                              : are_sides_multiples_of(32, shape, type) ? 0.5
                                                                        : 1;
    tiles.step_length *= 1 + kernel.ragged * raggedness;
    const double bytes = operand_bytes(shape, type);
    memory_seconds_ =
        bytes > kOverheads.cache_bytes ? bytes / kOverheads.memory_rate * memory_slowdown_ : 0;
}

double Estimate::seconds(const Division &division) const {
    // Tiles skip half of a triangular factor, but one of them has all of k.
    const int64_t uncut = division.parts == 1 ? division.tiles() : division.whole_tiles;
    double in_tiles =
        tile_seconds(has_triangular_factor_ ? ceil_div(uncut, 2) : uncut, double(tiles.steps));
    if (division.cut_tiles == 0) return call_seconds(in_tiles, 0);
    if (division.parts > 1)
        in_tiles +=
            tile_seconds(division.partial_tiles(), double(division.part_depth) / kernel_.step);
    return call_seconds(in_tiles,
                        double(division.partial_tiles() * kernel_.partial_tile_bytes(type_)));
}

double Estimate::least_seconds_if_cut() const {
    const double each =
        kernel_.shared.seconds(double(tiles.steps) * tiles.step_length, tiles.end_length);
    return call_seconds(double(tiles.count) / double(groups) * each, 1);
}

// The busiest multiprocessor sets the time.
double Estimate::tile_seconds(int64_t count, double step_count) const {
    const int64_t each = ceil_div(count, groups);
    return std::max(each * kernel_.shared.seconds(step_count * tiles.step_length, tiles.end_length),
                    ceil_div(each, kernel_.resident) *
                        kernel_.alone.seconds(step_count * tiles.step_length, tiles.end_length));
}

double Estimate::call_seconds(double in_tiles, double partial_bytes) const {
    // The longer of computing and memory, and somewhat more where they are close.
    const auto fourth = [](double x) { return x * x * x * x; };
    const double computing = in_tiles * slowdown_;
    double on_gpu = kOverheads.start_seconds +
                    std::sqrt(std::sqrt(fourth(computing) + fourth(memory_seconds_)));
    int launches = 1;
    if (partial_bytes > 0) {
        on_gpu +=
            kOverheads.summing_seconds + partial_bytes / kOverheads.summing_rate * memory_slowdown_;
        launches += 1;
    }
    if (packed_bytes_ > 0) {
        on_gpu +=
            kOverheads.packing_seconds + packed_bytes_ / kOverheads.packing_rate * memory_slowdown_;
        launches += 2;
    }
    // A stand-in seldom runs, but its best division still wins.
    if (own_seconds_ > 0) return own_seconds_ * (1 + 1. / 20) + on_gpu / 256;
    // Launches run ahead of the GPU. Where they are the limit, the lighter kernel still wins.
    return std::max(on_gpu, launches * kOverheads.launch_seconds) + on_gpu / 20;
}

} // namespace blasgpu::cuda
