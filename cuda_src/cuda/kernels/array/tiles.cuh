// How the blocks of a map share out the elements. Each takes a tile along two of the axes, whose
// shape suits the strides.
#pragma once

#include "array/axes.hpp"
#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda::mapping {

constexpr int kEachBits = 2, kEach = 1 << kEachBits, kTileBits = kBlockBits + kEachBits;

// Beside a tile's two and the slowest. Any more take a launch for each of their indices. Most calls
// have none, and a kernel for those alone saves them 5%.
constexpr int kMostMiddleAxes = 5;

struct MiddleAxis {
    Divisor length{1};
    Offsets strides;
};

// A block's threads form a patch, which hops down or across to cover the tile. A thread's elements
// are thus evenly spaced, and few instructions find them.
struct Patch {
    int row_bits;
    unsigned hop_rows, hop_cols; // one of which is 0
};

template <int MiddleAxes>
struct Tiles {
    int64_t rows, cols;
    int row_bits;
    Patch patch;
    Divisor down, across;
    std::array<MiddleAxis, MiddleAxes> middle;
};

// Elements along one axis alone, whose places take the fewest instructions to find. That leaves
// room for a sine or a comparison within the wait for memory.
struct Run {
    int64_t length;
};

struct Array {
    void *data;
    int64_t step, ld, stride;
    int64_t hop; // between the elements of a thread
    blasgpu_type type;
    bool conjugated;
};

// The elements of one thread, where the arrays are cut into Tiles or are a Run.
template <class Cut>
class Places;

template <>
class Places<Run> {
public:
    __device__ explicit Places(const Run &run)
        : first_((int64_t(blockIdx.x) << kTileBits) + threadIdx.x) {
        const int left = within(run.length - first_, 1 << kTileBits);
#pragma unroll
        for (int e = 0; e < kEach; ++e) exists[e] = e * kBlockThreads < left;
    }

    __device__ int64_t first(const Array &x, int) const { return first_ * x.step; }

    bool exists[kEach];

private:
    int64_t first_;
};

template <int MiddleAxes>
class Places<Tiles<MiddleAxes>> {
public:
    __device__ explicit Places(const Tiles<MiddleAxes> &tiles) {
        const unsigned strip = tiles.down.quotient(blockIdx.x);
        const Patch &patch = tiles.patch;
        row_ = int64_t(tiles.down.remainder(blockIdx.x)) << tiles.row_bits |
               (threadIdx.x & ((1 << patch.row_bits) - 1));
        col_ = int64_t(tiles.across.remainder(strip)) << (kTileBits - tiles.row_bits) |
               threadIdx.x >> patch.row_bits;
        item_ = tiles.across.quotient(strip);
        if constexpr (MiddleAxes > 0) {
#pragma unroll
            for (const MiddleAxis &axis : tiles.middle) {
                const unsigned index = axis.length.remainder(item_);
                item_ = axis.length.quotient(item_);
#pragma unroll
                for (int array = 0; array < kMostArrays; ++array)
                    starts_[array] += index * axis.strides[array];
            }
        }
        const unsigned rows = within(tiles.rows - row_, 1 << kTileBits);
        const unsigned cols = within(tiles.cols - col_, 1 << kTileBits);
#pragma unroll
        for (int e = 0; e < kEach; ++e)
            exists[e] = e * patch.hop_rows < rows && e * patch.hop_cols < cols;
    }

    __device__ int64_t first(const Array &x, int array) const {
        return row_ * x.step + col_ * x.ld + item_ * x.stride + starts_[array];
    }

    bool exists[kEach];

private:
    int64_t row_, col_, starts_[kMostArrays] = {};
    unsigned item_;
};

// The index of an axis along which an input lies more closely than along the output's rows, or 0.
inline int transposed_axis(const Axes &axes) {
    for (const int array : {1, 2, 3}) {
        const auto pace = [&](int i) { return pace_of(axes[i].strides[array]); };
        int closest = 0;
        for (int i = 1; i < axes.count(); ++i)
            if (pace(i) != 0 && pace(i) < pace(closest)) closest = i;
        if (closest) return closest;
    }
    return 0;
}

// One launch's cut, and the arrays' strides along its rows, its columns and its slowest axis.
template <class Cut>
struct Tiling {
    Cut cut;
    int64_t blocks;
    Offsets down, across, slowest;
    Patch patch;
};

// Leaves in `axes` those that need a launch for each of their indices.
template <int MiddleAxes>
Tiling<Tiles<MiddleAxes>> tiling_of(Axes &axes) {
    // A square tile lets a transposed input use whole lines of the cache too. A tile that short
    // axes would leave nearly empty takes the longest.
    const int transposed = transposed_axis(axes);
    int second = std::max(transposed, 1);
    if (axes[0].length * axes[second].length < kBlockThreads) second = axes.longest(1);
    const Axis cols = axes.remove(second), rows = axes.remove(0);
    const int col_bits = transposed ? std::min(ceil_log2(cols.length), kTileBits / 2) : 0;
    const int row_bits = std::min(ceil_log2(rows.length), kTileBits - col_bits);
    // In a square tile, a warp then has a few neighbours along both axes.
    const bool hops_down = row_bits > kBlockBits || (transposed && row_bits == kTileBits / 2);
    const Patch patch = hops_down ? Patch{row_bits - kEachBits, 1u << (row_bits - kEachBits), 0}
                                  : Patch{row_bits, 0, 1u << (kBlockBits - row_bits)};

    int64_t blocks = 1;
    const auto counted = [&](int64_t length) {
        blocks *= length;
        return Divisor(std::min<int64_t>(length, INT32_MAX));
    };
    const Axis slowest = axes.remove_slowest();
    blocks *= slowest.length;
    Tiles<MiddleAxes> tiles{rows.length,
                            cols.length,
                            row_bits,
                            patch,
                            counted(ceil_div(rows.length, int64_t(1) << row_bits)),
                            counted(ceil_div(cols.length, int64_t(1) << (kTileBits - row_bits))),
                            {}};
    for (MiddleAxis &axis : tiles.middle) {
        const auto [length, strides] = axes.remove(0);
        axis = {counted(length), strides};
    }
    return {tiles, blocks, rows.strides, cols.strides, slowest.strides, patch};
}

inline Tiling<Run> tiling_of(const Axis &run) {
    return {{run.length}, ceil_div(run.length, 1 << kTileBits), run.strides, {},
            {},           {kBlockBits, kBlockThreads, 0}};
}

} // namespace blasgpu::cuda::mapping
