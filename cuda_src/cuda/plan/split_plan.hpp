// The workspace of the split-precision product, which both the planner and the kernels must know.
#pragma once

#include "base/arithmetic.hpp"
#include "base/problems/gemm.hpp"

namespace blasgpu::cuda {

// The real product that stands for one of this type.
inline GemmShape real_shape(const GemmShape &shape, blasgpu_type type) {
    if (!is_complex(type)) return shape;
    return {2 * round_up(shape.m, 8), shape.n, 2 * shape.k, shape.count};
}

struct SplitPlan {
    // A panel is this many real lines, and a tile of D is one panel of A times one of B.
    static constexpr int kPanelLines = 128, kBlockDepth = 64, kClusterBlocks = 2;
    // Repairing this many elements takes as long as their tile takes in the wide format.
    static constexpr int kRepairsPerTile = 24;
    static constexpr size_t kHeaderBytes = 256, kLineNoteBytes = 16, kTileNoteBytes = 2252;
    static constexpr size_t kTileBytes = kPanelLines * kPanelLines * sizeof(float);

    int64_t a_panels, b_panels, k_blocks, count;

    SplitPlan(const GemmShape &shape, blasgpu_type type) {
        const GemmShape real = real_shape(shape, type);
        a_panels = ceil_div(real.m, kPanelLines), b_panels = ceil_div(real.n, kPanelLines);
        k_blocks = ceil_div(real.k, kBlockDepth), count = real.count;
    }

    // These are in doubles, since the planner asks about products of any size.
    double lines(bool without_a = false) const {
        return double((without_a ? 0 : a_panels) + b_panels) * kPanelLines * double(count);
    }
    double packed_bytes(bool without_a = false) const {
        return lines(without_a) * double(k_blocks) * kBlockDepth * sizeof(float);
    }
    double bytes(size_t partial_bytes) const {
        const double tiles = double(round_up(a_panels, kClusterBlocks)) * b_panels * count +
                             double(partial_bytes / kTileBytes);
        return kHeaderBytes + packed_bytes() + lines() * kLineNoteBytes + tiles * kTileNoteBytes;
    }
};

} // namespace blasgpu::cuda
