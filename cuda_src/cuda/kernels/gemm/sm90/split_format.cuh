// What the kernels of the split-precision product hand to each other.
#pragma once

#include "cuda/kernels/gemm/sm90/strip.cuh"

namespace blasgpu::cuda::sm90 {

// ---- The operands ----

constexpr int kPanelLines = SplitPlan::kPanelLines;
static_assert(kPanelLines == kBlockLines);
constexpr int kSplitClusterBlocks = SplitPlan::kClusterBlocks;
// Along k, a panel is cut into blocks, and those into 16-byte chunks.
constexpr int kBlockDepth = SplitPlan::kBlockDepth;
constexpr int kChunkDepth = 8;
constexpr int kBlockChunks = kBlockDepth / kChunkDepth;
// The tensor cores sum this many products at a time, and truncation can cost u / 2 for each. A step
// of 64 would be slightly faster, but could pass the 32u that is promised for hard data.
constexpr int kStepDepth = 32;
constexpr int kStepChunks = kStepDepth / kChunkDepth, kBlockSteps = kBlockDepth / kStepDepth;

// A scaled value is hi + lo / kLoScale. The factor keeps lo as far from FP16's underflow as hi is.
constexpr float kLoScale = 2048;
// Each line is scaled so that its largest finite magnitude is in [2^13, 2^15). From kTinyBelow
// upward, hi and lo hold 23 bits of a value.
constexpr int kLeastTopExponent = 13;
constexpr float kTinyBelow = 0x1p-13f;

struct alignas(16) Chunk {
    __half2 pairs[kChunkDepth / 2];
};

// One k-block of one panel, in the form that wgmma reads from shared memory without swizzling:
// eight neighbouring lines of a chunk are one 128-byte "core matrix".
using BlockPart = Chunk[kBlockChunks][kPanelLines];
struct PackedBlock {
    BlockPart hi, lo;
};

struct alignas(8) LineInfo {
    static constexpr uint32_t kIsLone = 1u << 31, kHasInfOrNan = 1u << 30;

    // The line is its scaled values times the square of this power of two; the square itself may
    // be out of range. It is 0 for a line of zeros.
    float root_scale;
    // The two flags, and below them the number of tiny entries. A lone line has a single nonzero,
    // and gives its k there instead. Most lines have 0 here.
    uint32_t doubts;

    __device__ bool is_lone() const { return doubts & kIsLone; }
    __device__ bool is_unsplit() const { return doubts & (kIsLone | kHasInfOrNan); }
    __device__ int tiny_entries() const { return doubts & (kHasInfOrNan - 1); }
    __device__ int lone_k() const { return tiny_entries(); }
};

// What only the check of a doubtful sum needs.
struct alignas(8) LineRange {
    float norm; // the sum of its scaled magnitudes, or Inf in place of NaN
    float
        grain; // a power of two up to 1 of which all its entries are multiples, in the wide format
};

// Of a root scale, whose exponent is far from both ends of the range. That of 0 is 0.
__device__ inline float inverse_of_root(float root) {
    return root > 0 ? __uint_as_float(0x7f000000 - __float_as_uint(root)) : 0;
}

// The wide format brings a line's largest magnitude to [2^45, 2^47), so that no sum can overflow.
// It scales by at most 2^126, which is enough for any subnormal.
__device__ inline float wide_root(float root_scale) {
    return fmaxf(root_scale * 0x1p-16f, 0x1p-63f);
}
__device__ inline float wide_scale(float root_scale) {
    const float inverse = inverse_of_root(wide_root(root_scale));
    return inverse * inverse;
}

// Padded with zeros to whole panels and k-blocks.
struct PackedOperand {
    PackedBlock *blocks; // [item][panel][k-block]
    LineInfo *lines;
    LineRange *ranges;
    int panels; // of each item
    int items;  // one may serve a whole batch

    __device__ int64_t panel_of(int item, int panel) const {
        return (items > 1 ? item : 0) * panels + panel;
    }
};
static_assert(sizeof(LineInfo) + sizeof(LineRange) == SplitPlan::kLineNoteBytes);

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

void load_pack();
void load_multiply();
void load_mend();

// For float and ComplexFloat.
template <class T>
void launch_pack(const KernelCall &call, const SplitGemm<T> &split);
template <class T>
void launch_multiply(const KernelCall &call, const SplitGemm<T> &split);
template <class T>
void launch_mend(const KernelCall &call, const SplitGemm<T> &split);

} // namespace blasgpu::cuda::sm90
