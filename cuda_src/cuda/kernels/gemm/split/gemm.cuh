// What the kernels of the split-precision product hand to each other.
#pragma once

#include "cuda/kernels/gemm/formats/split_format.cuh"
#include "cuda/kernels/gemm/formats/strip.cuh"

namespace blasgpu::cuda {

static_assert(kPanelLines == kBlockLines);
constexpr int kSplitClusterBlocks = SplitPlan::kClusterBlocks;

// ---- What the FP16 split leaves undone ----

using SplitSums = Accumulator<kPanelLines>;
constexpr int kTileThreads = kConsumerGroups * kWarpgroupThreads;

// One warp finishes a strip of a tile, and marks how many of its sums failed the check.
union TileMarks {
    static constexpr uint8_t kNone = 0, kFew = 1, kMany = 2;

    uint8_t strip[kPanelLines / kStripLines];
    uint64_t all;
};

// One of the few.
struct alignas(8) Repair {
    unsigned tile;
    uint16_t row, col;
};
static_assert(sizeof(TileMarks) + sizeof(unsigned) + kTileThreads * sizeof(SumMask) +
                  SplitPlan::kRepairsPerTile * sizeof(Repair) ==
              SplitPlan::kTileNoteBytes);

// The probe's patches that have been tried, and in the upper half the weight of those that failed.
struct Votes {
    static constexpr unsigned kPatches = 64;
    // The wide format alone is faster once it would take three fifths of the tiles anyway. A patch
    // that fails by chance stands for more, and there a fifth is enough.
    static constexpr unsigned kMild = 1, kGrave = 3, kMostWeight = kPatches * 3 / 5;

    unsigned counts;

    __device__ static Votes one(unsigned weight) { return {1 + (weight << 16)}; }
    __device__ bool are_complete() const { return (counts & 0xffff) == kPatches; }
    __device__ bool are_for_wide() const { return counts >> 16 > kMostWeight; }
};

// Totals of one launch. No result depends on the order in which they grow.
struct alignas(16) Findings {
    unsigned patches_taken;
    Votes votes;
    unsigned repairs; // whether or not the list had room for them
    bool has_many;
    bool doubts_wide; // the probe has met sums that might fail in the wide format too
};

// A sum that the split does not serve counts this much, which most numbers of parts divide.
constexpr int64_t kFallbacksPerSum = 720720;

// Tiles are numbered [piece][block of the cluster].
template <class T>
struct SplitGemm {
    DeviceGemm<T> gemm;
    Triangle triangle;
    PackedOperand a{}, b{};
    int k_blocks = 0;
    int a_panels_to_pack = 0, b_panels_to_pack = 0;
    Findings *findings = nullptr;
    TileMarks *marks = nullptr;
    SumMask (*failed)[kTileThreads] = nullptr; // only in marked strips
    Repair *repairs = nullptr;
    unsigned *wide_tiles = nullptr;
    Fallbacks fallbacks{};
    bool continues_fallback_count = false;

    __host__ __device__ unsigned tiles() const { return gemm.pieces.count() * kSplitClusterBlocks; }
    __host__ __device__ uint64_t most_repairs() const {
        return uint64_t(tiles()) * SplitPlan::kRepairsPerTile;
    }
    __device__ Work work_of(unsigned tile) const {
        return work_on<kSplitClusterBlocks, kBlockDepth / kRealsIn<T>>(
            gemm.pieces, tile / kSplitClusterBlocks, tile % kSplitClusterBlocks);
    }
    __device__ int cols_of(const Work &work) const {
        return gemm.b.lines_from(int64_t(work.piece.col) * kPanelLines, kPanelLines);
    }
    // A tile below D takes the last panel.
    __device__ int64_t a_panel(const Work &work) const {
        return a.panel_of(work.piece.item, min(work.a_panel, a.panels - 1));
    }
    __device__ int64_t b_panel(const Work &work) const {
        return b.panel_of(work.piece.item, work.piece.col);
    }
};

__device__ inline unsigned tile_of(const Work &work) {
    return work.index * kSplitClusterBlocks + work.rank;
}

// In the workspace.
template <class T>
SplitGemm<T> lay_out_split(const KernelCall &call) {
    const Gemm &gemm = call.gemm;
    const SplitPlan plan(gemm.shape(), call.choice.type);
    SplitGemm<T> split{DeviceGemm<T>(call), call.choice.triangle};
    split.k_blocks = plan.k_blocks;

    const int64_t elements = call.choice.triangle.place == Triangle::kInResult
                                 ? gemm.m() * (gemm.m() + 1) / 2
                                 : gemm.d.elements();
    // The count and A keep their places whatever B is, so that the next launch can take them over.
    char *room = call.packed;
    split.findings = take<Findings>(room, 1);
    split.fallbacks = {take<unsigned long long>(room, 1),
                       elements * kRealsIn<T> * kFallbacksPerSum};
    split.continues_fallback_count = call.reuse.fallback_count;

    room = call.packed + SplitPlan::kHeaderBytes;
    split.a = take_operand(room, plan.a_panels, plan.k_blocks, gemm.a.count);
    split.a_panels_to_pack = call.reuse.packed_a ? 0 : split.a.panels * split.a.items;
    if (!kIsComplex<T> && !call.reuse.packed_a && same_view(gemm.a, gemm.b.transposed())) {
        split.b = split.a;
    } else {
        split.b = take_operand(room, plan.b_panels, plan.k_blocks, gemm.b.count);
        split.b_panels_to_pack = split.b.panels * split.b.items;
    }
    split.marks = take<TileMarks>(room, split.tiles());
    split.failed = take<SumMask[kTileThreads]>(room, split.tiles());
    split.repairs = take<Repair>(room, split.most_repairs());
    split.wide_tiles = take<unsigned>(room, split.tiles());

    return split;
}

} // namespace blasgpu::cuda
