// What the kernels of the INT8 product leave for each other in the workspace.
#pragma once

#include "cuda/kernels/gemm/int8/moduli.hpp"
#include "cuda/kernels/gemm/operands.cuh"
#include "cuda/kernels/guarded_access.cuh"

namespace blasgpu::cuda::int8 {

constexpr int kTileLines = Int8Plan::kTileLines, kBlockDepth = Int8Plan::kBlockDepth;
constexpr int kBlockLines = kTileLines / 2, kChunkBytes = 16, kChunks = kBlockDepth / kChunkBytes;

// In squares of 8 lines by 16 bytes, which is how the tensor cores of any GPU read it.
struct alignas(128) Block {
    uint4 chunks[kBlockLines / 8][kChunks][8];
};

// Planes of bytes, for the lines from `first_line` on. The order along k is any that A and B share.
struct PackedLines {
    Block *blocks;
    int first_line, lines, k_blocks;
    int plane_flip = 0; // 1 gives the conjugates of complex values

    __device__ int64_t plane_pitch() const { return int64_t(lines / kBlockLines) * k_blocks; }
    __device__ Block *block(int plane, int line, int k_block) const {
        return blocks + (plane ^ plane_flip) * plane_pitch() +
               int64_t(unsigned(line - first_line) / kBlockLines) * k_blocks + k_block;
    }
    __device__ uint4 *chunk(unsigned line, unsigned index) const {
        return &block(0, line, index / kChunks)
                    ->chunks[line % kBlockLines / 8][index % kChunks][line % 8];
    }
};

// A block of threads reads a bundle of lines. Each thread has one line, and takes turns along k
// with others. This suits both layouts, and makes whole squares of a Block.
constexpr int kBundleLines = 32, kBundlesInTile = kTileLines / kBundleLines;
struct Reader {
    int line, turn;

    __device__ Reader()
        : line(threadIdx.x / 32 % 4 * 8 + threadIdx.x % 8),
          turn(threadIdx.x / 128 * 4 + threadIdx.x / 8 % 4) {}

    // Of the values in chunk `index`, which are kChunkStep apart.
    static constexpr int kChunkStep = 4;
    __device__ static int first_k(int index) { return index / 4 * 64 + index % 4; }
};

// Gives zeros beyond the last line, and from `end_k` on.
template <class T, int Count>
__device__ void load_values(T (&values)[Count], const LineSet<T> &x, int line, int first_k,
                            int step, int end_k) {
    const T *from = x.at(0, line, first_k);
    const int64_t pitch = step * (x.k_major ? 1 : x.ld);
    const int left = line < x.lines ? end_k - first_k : 0;
#pragma unroll
    for (int i = 0; i < Count; ++i, from += pitch) values[i] = load_ahead_if(i * step < left, from);
}

template <class T>
constexpr int kParts = sizeof(T) / sizeof(double);
__device__ inline double part_of(double x, int) { return x; }
__device__ inline double part_of(ComplexDouble x, int part) { return part == 0 ? x.x : x.y; }

// The worst that the guard has found in any of some lines.
struct alignas(16) Traits {
    enum Flag {
        kInexact = 1,    // rounding to integers may change it
        kLeaning = 2,    // it has values so small that they may all round one way
        kOneHot = 4,     // one value is nearly all of it, as in an identity
        kOutOfRange = 8, // it has Inf or NaN, or its products could overflow or underflow
        kLopsided = 16,  // it is complex, but nearly real or nearly imaginary
        kLosesPart = 32, // and its lesser part is not 0, and may not survive the rounding
    };
    float sum;           // of magnitudes, over the 2-norm
    float sampled_share; // of that sum
    unsigned flags;

    __device__ Traits operator|(const Traits &other) const {
        return {fmaxf(sum, other.sum), fmaxf(sampled_share, other.sampled_share),
                flags | other.flags};
    }
    __device__ bool is(Flag flag) const { return flags & flag; }
};

// The guard's notes on A or B. Its lines are padded to whole tiles.
struct Survey {
    PackedLines sample; // of magnitudes over their line's 2-norm, rounded down to BF16
    int *shifts;        // for each level, the power of two that scales each line
    Traits *traits;     // for each bundle

    __device__ int &shift(int level, int line) const {
        return shifts[int64_t(level) * sample.lines + line];
    }
};

// The least sum of the samples' products, in each warp's part of a tile.
struct alignas(16) LeastSums {
    float of_warp[16];
};

struct Verdict {
    unsigned long long refused_tiles; // since the first launch of the call
    int level, moduli;                // of which there are 0 if the FP64 kernel takes every tile
    unsigned listed[Int8Plan::kMostPanels];
};

// One plane of a tile's sums, reduced to bytes. They lie as the tensor cores leave them: for each
// 16 x 16 square, lane l has in byte 4 j + 2 h + i row l / 4 + 8 h and column 8 j + 2 (l % 4) + i.
struct alignas(128) TileResidues {
    uint2 squares[kTileLines / 16][kTileLines / 16][32]; // across, down and lanes
};

// A part of the longer side of D.
struct Panel {
    int index;
    unsigned most_tiles;
    int reals;
    const Verdict *verdict;
    const ListedTile *list; // the tiles that the guard has passed
    TileResidues *residues;

    __device__ unsigned tiles() const { return verdict->listed[index]; }
    __device__ TileResidues &residues_of(unsigned place_in_list, int plane) const {
        return residues[int64_t(place_in_list) * kMostModuli * reals + plane];
    }
};

// All of the workspace but the residues.
struct Guard {
    Survey a, b; // which may be the same
    LeastSums *least_sums;
    uint8_t *levels; // for each tile, the lowest that serves it
    ListedTile *lists;
    Verdict *verdict;
};

// ---- The steps around the two products, in their order ----

void launch_survey(const KernelCall &call, const Int8Plan &plan, const Guard &guard);
// It lists the tiles of each panel, and drops them from the FP64 kernel's list.
void launch_judge(const KernelCall &call, const Int8Plan &plan, const Guard &guard);
void launch_pack(const KernelCall &call, const Int8Plan &plan, const Guard &guard, bool of_a,
                 const PackedLines &packed);
void launch_rebuild(const KernelCall &call, const Int8Plan &plan, const Guard &guard,
                    const Panel &panel);

} // namespace blasgpu::cuda::int8
