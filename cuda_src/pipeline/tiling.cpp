#include "pipeline/tiling.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "base/problems/symmetry.hpp"

namespace blasgpu::pipeline {
namespace {

// Far beyond any GPU, and low enough that no size below it overflows.
constexpr double kAbsurdBytes = 0x1p50;
constexpr double kSlotAlignment = 256;
// Enough for one tile on the link, one in the kernel, and one to absorb their jitter.
constexpr int64_t kRingSlots = 3;
// Adding a slab to the sums costs a rounding. Beyond this many, they would show beside the
// kernel's own error, so the sums are kept in double precision.
constexpr int64_t kMostNarrowSlabs = 6;

// The figures of the estimate. It only ranks tilings, so they need not be exact.
constexpr double kBothWaysGain = 1.75;     // of the link, over one way
constexpr double kRunOverheadBytes = 1024; // what starting a run costs, in bytes not moved
constexpr double kSecondsPerStep = 4e-6;   // to issue a transfer
constexpr double kDeviceBytesPerLinkByte = 40;
constexpr double kSecondsPerByteHeld = 1e-13; // of two tilings as fast, the smaller wins

// Visits the lengths that cut `whole` in 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, ... even parts.
template <class Visit>
void for_each_side(int64_t whole, int64_t unit, Visit visit) {
    visit(whole);
    for (int64_t parts = 2, previous = whole; previous > unit;
         parts += std::max<int64_t>(1, parts / 4)) {
        const int64_t side = round_up(ceil_div(whole, parts), unit);
        if (side < previous) visit(previous = side);
    }
}

Slots slots(int64_t count, double bytes) {
    return {count, std::ceil(bytes / kSlotAlignment) * kSlotAlignment};
}

// The time for `tiles` tiles to pass three stages, which each take the given time for one.
double flow(double tiles, double up, double compute, double down) {
    const double slowest = std::max({up, compute, down, (up + down) / kBothWaysGain});
    return (tiles - 1) * slowest + up + compute + down;
}

Holding holding_for(const Gemm &problem) {
    if (!problem.output_overlaps_input()) return Holding::kNone;
    return problem.items_are_independent() ? Holding::kToEndOfGroup : Holding::kToEndOfCall;
}

// Not rounded up: a ragged last tile takes less time than a whole one.
double tiles_in_band(const Gemm &problem, const Tiling &tiling) {
    const int64_t bands = ceil_div(ceil_div(problem.n(), tiling.cols), tiling.band_tiles);
    return std::max(1.0, double(problem.n()) / tiling.cols / bands);
}

} // namespace

Planner::Planner(const Gemm &problem, const GemmKernel &kernel, const Device &device)
    : problem_(problem), kernel_(kernel), grain_(device.grain()), link_rate_(device.link_rate()),
      holding_(holding_for(problem)), is_mirrored_(is_mirrored(problem)) {}

std::optional<Tiling> Planner::unlimited() const { return fastest(kAbsurdBytes, false); }

std::optional<Tiling> Planner::within(size_t budget) const { return fastest(double(budget), true); }

double Planner::least_bytes() const {
    double least = kAbsurdBytes;
    for_each_candidate(0, true,
                       [&](const Tiling &tiling) { least = std::min(least, tiling.bytes()); });
    return least;
}

template <class Visit>
void Planner::for_each_candidate(double budget, bool may_cut_k, Visit visit) const {
    const GemmShape whole = problem_.shape();
    const auto offer = [&](const GemmShape &tile, bool roomy) {
        const double elements = (double(tile.m) + tile.n) * tile.k + double(tile.m) * tile.n;
        if (elements * tile.count <= kAbsurdBytes) visit(lay_out(tile, roomy, budget));
    };
    for_each_side(whole.k, may_cut_k ? grain_.depth_unit : whole.k, [&](int64_t depth) {
        for_each_side(whole.m, grain_.tile_unit, [&](int64_t rows) {
            for_each_side(whole.n, grain_.tile_unit, [&](int64_t cols) {
                if (is_mirrored_ && cols != rows) return;
                offer({rows, cols, depth}, false);
                if (depth == whole.k && (rows < whole.m || whole.count > 1))
                    offer({rows, cols, depth}, true);
            });
        });
    });
    for_each_side(whole.count, 1, [&](int64_t items) {
        if (items > 1) offer({whole.m, whole.n, whole.k, items}, true);
    });
}

std::optional<Tiling> Planner::fastest(double budget, bool may_cut_k) const {
    const auto cost = [](const Tiling &x) { return x.seconds + kSecondsPerByteHeld * x.bytes(); };
    std::optional<Tiling> best;
    for_each_candidate(budget, may_cut_k, [&](Tiling tiling) {
        if (tiling.bytes() > budget) return;
        tiling.seconds = estimate(tiling);
        if (!best || cost(tiling) < cost(*best)) best = tiling;
    });
    return best;
}

bool Planner::has_whole_items(const Tiling &t) const {
    return t.rows == problem_.m() && t.cols == problem_.n() && t.slabs == 1;
}

Tiling Planner::lay_out(const GemmShape &tile, bool roomy, double budget) const {
    const Gemm &p = problem_;
    const int64_t col_tiles = ceil_div(p.n(), tile.n);

    Tiling t{};
    t.rows = tile.m, t.cols = tile.n, t.depth = tile.k, t.items = tile.count;
    t.slabs = p.has_product() ? ceil_div(p.k(), tile.k) : 1;
    t.band_tiles = col_tiles;
    t.roomy = roomy;
    t.finds_b_in_a = is_mirrored_ && (roomy || col_tiles == 1);
    t.holding = holding_;
    const blasgpu_type narrow = sum_type_of(p.compute_type);
    const blasgpu_type wide = is_complex(narrow) ? BLASGPU_TYPE_COMPLEX_F64 : BLASGPU_TYPE_F64;
    t.sum_type = t.slabs > kMostNarrowSlabs ? wide : narrow;
    t.scratch = slots(1, double(kernel_.scratch_bytes(tile)));
    give_slots_to_operands(t);
    if (t.slabs == 1) return t;

    // The sums take what is left, since a wider band means fewer passes over A.
    const double area = double(t.rows) * t.cols;
    if (t.sum_type != narrow) t.partial = slots(1, size_of(narrow) * area);
    const Slots sum = slots(1, size_of(t.sum_type) * area);
    const double fitting = std::clamp((budget - t.bytes()) / sum.bytes(), 1.0, double(col_tiles));
    t.band_tiles = ceil_div(col_tiles, ceil_div(col_tiles, int64_t(fitting)));
    t.sums = {t.band_tiles, sum.bytes_each};
    return t;
}

// A ring with a slot for each tile of an input keeps it, since the tiles return in the same order.
void Planner::give_slots_to_operands(Tiling &t) const {
    const Gemm &p = problem_;
    const int64_t row_tiles = ceil_div(p.m(), t.rows), col_tiles = ceil_div(p.n(), t.cols);
    const int64_t groups = ceil_div(p.d.count, t.items), out_tiles = row_tiles * col_tiles;
    // For an operand with `tiles` tiles in each group.
    const auto ring = [&](const Matrix &x, int64_t tiles, int64_t wanted, double item_bytes) {
        if (is_shared(x)) return slots(t.roomy ? tiles : std::min(wanted, tiles), item_bytes);
        return slots(std::min(wanted, tiles * (t.roomy ? groups : 1)), item_bytes * t.items);
    };
    const double factor_bytes = double(size_of(p.compute_type)) * t.depth; // in a row or column
    const double out_bytes = double(size_of(p.result_type())) * t.rows * t.cols;

    // More tiles of A help only where few tiles of B are ahead of them on the link.
    const int64_t a_slots = has_whole_items(t)                           ? kRingSlots
                            : t.roomy && is_mirrored_                    ? row_tiles
                            : t.roomy || (col_tiles == 1 && t.slabs > 1) ? 2
                                                                         : 1;
    // While the tiles of A pass, all of B may stay.
    const int64_t b_slots = t.roomy && row_tiles > 1 ? col_tiles : kRingSlots;
    if (p.copies_a()) t.a = ring(p.a, row_tiles * t.slabs, a_slots, factor_bytes * t.rows);
    if (p.copies_b() && !t.finds_b_in_a)
        t.b = ring(p.b, col_tiles * t.slabs, b_slots, factor_bytes * t.cols);
    if (p.copies_c() && is_shared(p.c)) t.c = ring(p.c, out_tiles, kRingSlots, out_bytes);

    // Beside the diagonal, a tile and its image leave together. After slabs, that is seldom.
    const int64_t out_slots = !is_mirrored_ || out_tiles == 1 ? kRingSlots : t.slabs == 1 ? 4 : 2;
    if (holding_ == Holding::kToEndOfCall)
        t.out = slots(out_tiles * groups, out_bytes * t.items);
    else if (holding_ == Holding::kToEndOfGroup)
        t.out = ring(p.d, out_tiles, std::max(out_tiles, kRingSlots), out_bytes);
    else if (p.copies_d() || (p.copies_c() && !is_shared(p.c)))
        t.out = ring(p.d, out_tiles, out_slots, out_bytes);
}

// The same whether the tile is pinned or not, so that pinning never changes a result.
double Planner::transfer_seconds(const Matrix &tile, blasgpu_type type) const {
    if (tile.empty() || !tile.on_host()) return 0;
    const double elements = double(tile.elements());
    const double runs = elements / double(std::max(tile.stretch(), tile.run_length()));
    return kSecondsPerStep + (elements * size_of(type) + runs * kRunOverheadBytes) / link_rate_;
}

double Planner::estimate(const Tiling &t) const {
    const Gemm &p = problem_;
    const auto seconds = [&](const Matrix &whole, int64_t rows, int64_t cols, blasgpu_type type) {
        return transfer_seconds(whole.items(0, t.items).block(0, 0, rows, cols), type);
    };
    const Transfers first{seconds(p.a, t.rows, t.depth, p.compute_type),
                          t.finds_b_in_a ? 0 : seconds(p.b, t.depth, t.cols, p.compute_type),
                          seconds(p.c, t.rows, t.cols, p.result_type()),
                          seconds(p.d, t.rows, t.cols, p.result_type())};
    const auto again = [&](const Matrix &input, double once) {
        return t.roomy && is_shared(input) ? 0 : once;
    };
    const Transfers later{again(p.a, first.a), again(p.b, first.b), again(p.c, first.c), first.d};

    const double tiles = tiles_in_band(p, t);
    double product = kernel_.seconds(t.tile(), false);
    if (tiles > 1) product = (product + (tiles - 1) * kernel_.seconds(t.tile(), true)) / tiles;
    if (t.slabs > 1)
        product += (2 * t.sums.bytes_each + 2 * t.partial.bytes_each) /
                   (kDeviceBytesPerLinkByte * link_rate_);

    const double groups = double(p.d.count) / t.items;
    if (t.roomy && has_whole_items(t))
        return first.up() - later.up() + flow(groups, later.up(), product, later.d);
    const double first_item = item_seconds(t, first, product);
    return groups == 1 ? first_item : first_item + (groups - 1) * item_seconds(t, later, product);
}

double Planner::item_seconds(const Tiling &t, const Transfers &each, double product) const {
    if (is_mirrored_) return mirrored_item_seconds(t, each, product);
    const Gemm &p = problem_;
    const auto [a, b, c, d] = each;
    const double row_tiles = double(p.m()) / t.rows, tiles = tiles_in_band(p, t);
    const double slabs = p.has_product() ? double(p.k()) / t.depth : 1;
    const double bands = double(ceil_div(ceil_div(p.n(), t.cols), t.band_tiles));

    const double last_slab = a + flow(tiles, b + c, product, d);
    if (t.roomy && row_tiles > 1) {
        // Whichever ends last: the uploads and the row after them, the rows, or the link as a
        // whole.
        const double inputs = row_tiles * a + tiles * b, later_tiles = (row_tiles - 1) * tiles;
        const double by_uploads = inputs + later_tiles * c + flow(tiles, c, product, d);
        const double by_the_rest = last_slab + later_tiles * std::max(product, d);
        return std::max(
            {by_uploads, by_the_rest, (inputs + row_tiles * tiles * (c + d)) / kBothWaysGain});
    }
    const double earlier_slab =
        t.a.count > 1 ? std::max(a + b, product) : a + flow(tiles, b, product, 0);
    // Each tile of rows takes a whole pass over B, however ragged it is.
    return bands * std::ceil(row_tiles) * ((slabs - 1) * earlier_slab + last_slab);
}

double Planner::mirrored_item_seconds(const Tiling &t, const Transfers &each,
                                      double product) const {
    const double a = each.a, d = each.d;
    const double side = double(ceil_div(problem_.n(), t.rows)); // in tiles
    if (t.roomy && side > 1) {
        // The first p tiles of A give p^2 of D. Some upload is followed by the longest remainder.
        const double per_tile = std::max(product / 2, d);
        const double before = std::min(a / (2 * per_tile), side - 1);
        const double on_diagonal = (side - before) * (std::max(product, d) - per_tile);
        const double by_rows = (before + 1) * a + (side * side - before * before) * per_tile +
                               on_diagonal + std::min(product, d);
        return std::max(by_rows, (side * a + side * side * d) / kBothWaysGain);
    }
    // A band's rows start at its first column. Only tiles beside the diagonal need B, and have an
    // image.
    const double bands = std::ceil(side / t.band_tiles);
    const double sweeps = bands * side - t.band_tiles * bands * (bands - 1) / 2;
    const double tiles = side * (side + 1) / 2 / sweeps, beside = (side - 1) / (side + 1);
    const double b = beside * each.b;
    const double slabs = double(problem_.k()) / t.depth;
    const double earlier_slab =
        t.a.count > 1 ? std::max(a + b, product) : a + flow(tiles, b, product, 0);
    return sweeps * ((slabs - 1) * earlier_slab + a + flow(tiles, b, product, (1 + beside) * d));
}

} // namespace blasgpu::pipeline
