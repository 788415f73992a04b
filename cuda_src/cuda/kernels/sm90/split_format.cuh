// What the three kernels of the split-precision product hand to each other.
#pragma once

#include <cuda_fp16.h>

#include "cuda/kernels/operands.cuh"
#include "cuda/kernels/sm90/gemm_split.hpp"

namespace blasgpu::cuda::sm90 {

// A panel is this many lines, and a tile of D is one panel of A times one of B.
constexpr int kPanelLines = 128;
// Along k, a panel is cut into blocks, and those into 16-byte chunks.
constexpr int kBlockDepth = 64;
constexpr int kChunkDepth = 8;
constexpr int kBlockChunks = kBlockDepth / kChunkDepth;

// A scaled value is hi + lo / kLoScale. The factor keeps lo as far from FP16's underflow as hi is.
constexpr float kLoScale = 2048;
// Each line is scaled so that its largest magnitude is in [2^13, 2^15). From kTinyBelow upward,
// hi and lo hold 23 bits of a value.
constexpr int kLeastTopExponent = 13;
constexpr float kTinyBelow = 0x1p-13f;
// A smaller one adds an error of up to 2^-19 to a scaled sum. That is at most two roundings' worth
// if the sum has this magnitude for each tiny entry.
constexpr float kLeastSumPerDoubt = 16;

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
    // The line is its scaled values times the square of this power of two; the square itself may
    // be out of range. It is 0 for a line of zeros, and NaN for one that the FMA kernel must serve.
    float root_scale;
    // One for each tiny entry, and one for a scale of NaN. Most lines have none.
    uint32_t doubts;
};

// Padded with zeros to whole panels and k-blocks.
struct PackedOperand {
    PackedBlock *blocks; // [panel][k-block]
    LineInfo *lines;
    int panels;
};

// One warp finishes a strip of a tile's rows, and either writes it or marks it for the FMA kernel.
constexpr int kStripRows = 16;
union TileMarks {
    uint8_t strip[kPanelLines / kStripRows];
    uint64_t any;
};

struct SplitGemm {
    DeviceGemm gemm;
    PackedOperand a, b;
    int k_blocks;
    TileMarks *marks;
    unsigned long long *fallback_count;
    Reuse reuse;

    __host__ __device__ int a_panels_to_pack() const { return reuse.packed_a ? 0 : a.panels; }
    __device__ TileMarks &marks_of(TilePosition tile) const {
        return marks[int64_t(tile.col) * a.panels + tile.row];
    }
};

void load_pack();
void load_multiply();
void load_fallback();

void launch_pack(cudaStream_t stream, const SplitGemm &split);
void launch_multiply(cudaStream_t stream, const SplitGemm &split, int multiprocessors);
void launch_fallback(cudaStream_t stream, const SplitGemm &split);

} // namespace blasgpu::cuda::sm90
