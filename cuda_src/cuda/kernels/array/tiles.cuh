// How the blocks of a map share out the elements. Each takes a tile along two of the axes, whose
// shape suits the strides.
#pragma once

#include "array/axes.hpp"
#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda::mapping {

constexpr int kEach = 4, kTileBits = 10;
static_assert(kEach * kBlockThreads == 1 << kTileBits);

// Beside a tile's two and the slowest. Any more take a launch for each of their indices. Most calls
// have none, and a kernel for those alone saves them 5%.
constexpr int kMostMiddleAxes = 5;

struct MiddleAxis {
    Divisor length{1};
    Offsets strides;
};

template <int MiddleAxes>
struct Tiles {
    int64_t rows, cols;
    int row_bits;
    Divisor down, across;
    std::array<MiddleAxis, MiddleAxes> middle;
};

// Elements along one axis alone, whose places take a third of the instructions to find. That leaves
// room for a sine or a comparison within the wait for memory.
struct Run {
    int64_t length;
};

struct Array {
    void *data;
    int64_t step, ld, stride;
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

    __device__ void locate(const Array &x, int, int64_t (&offsets)[kEach]) const {
#pragma unroll
        for (int e = 0; e < kEach; ++e) offsets[e] = first_ * x.step + e * kBlockThreads * x.step;
    }

    bool exists[kEach];

private:
    int64_t first_;
};

template <int MiddleAxes>
class Places<Tiles<MiddleAxes>> {
public:
    __device__ explicit Places(const Tiles<MiddleAxes> &tiles) {
        const unsigned strip = tiles.down.quotient(blockIdx.x);
        first_row_ = int64_t(tiles.down.remainder(blockIdx.x)) << tiles.row_bits;
        first_col_ = int64_t(tiles.across.remainder(strip)) << (kTileBits - tiles.row_bits);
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
        const int rows = within(tiles.rows - first_row_, 1 << kTileBits);
        const int cols = within(tiles.cols - first_col_, 1 << kTileBits);
#pragma unroll
        for (int e = 0; e < kEach; ++e) {
            const unsigned index = e * kBlockThreads + threadIdx.x;
            row_[e] = index & ((1 << tiles.row_bits) - 1), col_[e] = index >> tiles.row_bits;
            exists[e] = row_[e] < rows && col_[e] < cols;
        }
    }

    __device__ void locate(const Array &x, int array, int64_t (&offsets)[kEach]) const {
        const int64_t first =
            first_row_ * x.step + first_col_ * x.ld + item_ * x.stride + starts_[array];
#pragma unroll
        for (int e = 0; e < kEach; ++e) offsets[e] = first + row_[e] * x.step + col_[e] * x.ld;
    }

    bool exists[kEach];

private:
    int64_t first_row_, first_col_, starts_[kMostArrays] = {};
    unsigned item_, row_[kEach], col_[kEach];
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

    int64_t blocks = 1;
    const auto counted = [&](int64_t length) {
        blocks *= length;
        return Divisor(std::min<int64_t>(length, INT32_MAX));
    };
    const Axis slowest = axes.remove(std::max(axes.count() - 1, 0));
    blocks *= slowest.length;
    Tiles<MiddleAxes> tiles{rows.length,
                            cols.length,
                            row_bits,
                            counted(ceil_div(rows.length, int64_t(1) << row_bits)),
                            counted(ceil_div(cols.length, int64_t(1) << (kTileBits - row_bits))),
                            {}};
    for (MiddleAxis &axis : tiles.middle) {
        const auto [length, strides] = axes.remove(0);
        axis = {counted(length), strides};
    }
    return {tiles, blocks, rows.strides, cols.strides, slowest.strides};
}

inline Tiling<Run> tiling_of(const Axis &run) {
    return {{run.length}, ceil_div(run.length, 1 << kTileBits), run.strides, {}, {}};
}

} // namespace blasgpu::cuda::mapping
