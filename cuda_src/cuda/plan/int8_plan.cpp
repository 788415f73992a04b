#include "cuda/plan/int8_plan.hpp"

namespace blasgpu::cuda {
namespace {

// A least-squares fit to 100 shapes on an H100 SXM, of which it misses none by more than 10%.
constexpr double kBlockSeconds = 10.5e-9;                     // for one plane of a tile
constexpr double kMmaBlockSeconds = 20e-9;                    // the same through mma.sync
constexpr double kInputRate = 3.26e12, kOutputRate = 1.57e12; // in bytes a second
constexpr double kGuardSeconds = 20e-6, kPanelSeconds = 22e-6;
constexpr double kSurveyStepSeconds = 0.95e-6; // for a block of doubles along k

constexpr double kTileArea = Int8Plan::kTileLines * Int8Plan::kTileLines;
constexpr double kBlockArea = Int8Plan::kTileLines * Int8Plan::kBlockDepth;

double share_of_reference(const DeviceProperties &gpu) {
    return double(gpu.multiprocessors) / reference_gpu().multiprocessors;
}

double pass_slowdown(const DeviceProperties &gpu) {
    return gpu.is_hopper() ? 1 / share_of_reference(gpu) : memory_slowdown(gpu);
}

double block_seconds(const DeviceProperties &gpu) {
    if (gpu.is_hopper()) return kBlockSeconds / share_of_reference(gpu);
    const double rate = 1e9 * Rates::sustained(rates_of(gpu).tensor_int8) * gpu.multiprocessors;
    return std::max(kMmaBlockSeconds / share_of_reference(gpu),
                    kTileArea * Int8Plan::kBlockDepth / rate);
}

// There FP64 kernels cut k, and are more accurate than the fewest moduli.
bool has_small_result(const GemmShape &shape, blasgpu_type type) {
    return double(shape.m) * double(shape.n) * (is_complex(type) ? 2 : 1) < 2048 * 2048;
}

// The elements that are read. A triangular result mostly comes from one matrix.
double input_elements(const Int8Plan &plan, Triangle triangle) {
    const int64_t tiles = plan.down + (triangle.place == Triangle::kInResult ? 0 : plan.across);
    return double(tiles * plan.k_blocks) * kBlockArea;
}

} // namespace

// A block of the guard's sample has 64 values, and the sample about a sixteenth of k.
Int8Plan::Int8Plan(const GemmShape &shape, blasgpu_type type, bool b_is_a, double taken)
    : reals(is_complex(type) ? 2 : 1), down(ceil_div(shape.m, kTileLines)),
      across(ceil_div(shape.n, kTileLines)), k_blocks(ceil_div(shape.k, kBlockDepth)),
      sample_blocks(std::clamp<int64_t>(k_blocks / 8, 2, 8)),
      least_level(has_small_result(shape, type)), b_is_a(b_is_a) {
    // Each panel costs launches and a last wave. But panels this wide hardly notice.
    constexpr int wide_tiles = 12;
    for (int64_t panels = std::clamp<int64_t>(long_tiles() / wide_tiles, 2, 4); panels <= 4;
         ++panels) {
        panel_tiles = ceil_div(long_tiles(), panels);
        if (taken + bytes() <= most_bytes(shape, type, b_is_a)) return;
    }
    panel_tiles = std::max<int64_t>(1, long_tiles() / 4);
}

Int8Plan::Int8Plan(const Gemm &gemm, size_t partial_bytes)
    : Int8Plan(gemm.shape(), gemm.compute_type, same_view(gemm.a, gemm.b.transposed()),
               double(gemm.workspace_taken) + double(partial_bytes)) {
    if (gemm.tolerance == Tolerance::kTight) least_level = 1;
}

// A little is left for the FP64 kernel's list.
double Int8Plan::most_bytes(const GemmShape &shape, blasgpu_type type, bool b_is_a) {
    const double m = shape.m, n = shape.n, k = shape.k;
    return 1.39 * ((b_is_a ? m : m + n) * k + m * n) * size_of(type);
}

double Int8Plan::bytes_up_to(const GemmShape &shape, blasgpu_type type) {
    Int8Plan plan(shape, type);
    plan.panel_tiles = ceil_div(plan.long_tiles(), 4);
    return std::max(plan.bytes(), most_bytes(shape, type));
}

int64_t Int8Plan::tiles(Triangle triangle) const {
    return triangle.place == Triangle::kInResult ? down * (down + 1) / 2 : down * across;
}

double Int8Plan::bytes() const {
    const double residues =
        double((short_tiles() + (b_is_a ? 0 : panel_tiles)) * k_blocks) * kBlockArea +
        double(short_tiles() * panel_tiles) * kTileArea;
    const double of_lines = kTileLines * kLineNoteBytes + double(sample_blocks) * kBlockArea;
    return kHeaderBytes + residues * kMostModuli * reals + double(down + across) * of_lines +
           double(down * across) * kTileNoteBytes;
}

Int8Plan::Times Int8Plan::times(int level, Triangle triangle, const DeviceProperties &gpu) const {
    const int planes = moduli(level) * reals;
    const double element_bytes = (planes + 8 * reals) * pass_slowdown(gpu);
    return {float(input_elements(*this, triangle) * element_bytes / kInputRate),
            float(kTileArea * element_bytes / kOutputRate), float(planes * block_seconds(gpu))};
}

double Int8Plan::seconds(Triangle triangle, const DeviceProperties &gpu) const {
    const Times each = times(least_level, triangle, gpu);
    const double depth = double(k_blocks) * (triangle.is_in_factor() ? 0.7 : 1);
    const double guard =
        kGuardSeconds + double(k_blocks * reals) * kSurveyStepSeconds +
        input_elements(*this, triangle) * 8 * reals / kInputRate * pass_slowdown(gpu);
    // Half of a panel's last wave is idle, and a tile takes two multiprocessors.
    const double pause = kPanelSeconds + gpu.multiprocessors / 4 * depth * block_seconds(gpu);
    // The guard is wasted on data that it refuses, so a narrow win is not worth it.
    return 1.5 * guard + each.packing + panels() * pause +
           double(tiles(triangle)) * (each.each_tile + depth * each.each_block);
}

bool Int8Plan::may_pay(const GemmShape &shape, blasgpu_type type) {
    const double m = shape.m, n = shape.n, k = shape.k, reals = is_complex(type) ? 2 : 1;
    if (has_small_result(shape, type)) return false;
    // The passes over A, B and D, against what the products save.
    return 1 / m + 1 / n + 1 / k < 3 * reals / 2000;
}

} // namespace blasgpu::cuda
