// The split-precision format: each float as two FP16 parts, and a scale and notes for each line.
#pragma once

#include <utility>

#include "cuda/kernels/gemm/formats/real_lines.cuh"

namespace blasgpu::cuda {

constexpr int kPanelLines = SplitPlan::kPanelLines;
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

// From the front of `room`.
inline PackedOperand take_operand(char *&room, int64_t panels, int64_t k_blocks, int64_t items) {
    const int64_t lines = panels * items * kPanelLines;
    return {take<PackedBlock>(room, panels * items * k_blocks), take<LineInfo>(room, lines),
            take<LineRange>(room, lines), int(panels), int(items)};
}

} // namespace blasgpu::cuda
