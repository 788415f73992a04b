// What the LU of a strip does to the other columns of its panel. A kernel of its own for that would
// take longer to launch than to run.
#pragma once

#include "cuda/kernels/solvers/slab.cuh"

namespace blasgpu::cuda {

// The top of a strip's L, without its diagonal. A column of it meets no bank twice.
template <class T>
struct UnitLower {
    T packed[kMostWidth<T> * (kMostWidth<T> - 1) / 2];

    __device__ T &operator()(int row, int col) { return packed[row * (row - 1) / 2 + col]; }
};

template <class T>
struct Panel {
    Items<T> batch;
    int left, width; // of the strip

    // A warp takes whole columns. Lane j has the row that pivot j names, and moves it and row j.
    __device__ void swap_and_solve(int64_t item, int partner, UnitLower<T> &l, int warp,
                                   int warps) const {
        constexpr int in_flight = 4;
        const Items<T> a = batch.item(item);
        const int lane = threadIdx.x % 32, others = int(a.cols) - width;
        if (warp >= others) return;
        int to_top = lane, to_partner = partner;
#pragma unroll 4
        for (int j = width - 1; j >= 0; --j) {
            const int other = of_lane(j, partner);
            to_top = before_swap(to_top, j, other), to_partner = before_swap(to_partner, j, other);
        }
        const bool has_top = lane < width, has_partner = has_top && partner >= width;

        for (int first = warp; first < others; first += in_flight * warps) {
            T top[in_flight], below[in_flight];
            const auto for_each_column = [&](auto body) {
#pragma unroll
                for (int i = 0; i < in_flight; ++i) {
                    const int index = first + i * warps;
                    body(i, index < others, index < left ? index : index + width);
                }
            };
            for_each_column([&](int i, bool exists, int col) {
                top[i] = load_if(exists && has_top, a.at(to_top, col));
                below[i] = load_if(exists && has_partner, a.at(to_partner, col));
            });
#pragma unroll 4
            for (int j = 0; j < width - 1; ++j) {
                const bool is_below = has_top && lane > j;
                const T factor = is_below ? negate(l(lane, j)) : T{};
                for_each_column([&](int i, bool, int col) {
                    const T solved = of_lane(j, top[i]);
                    if (is_below && col >= left) top[i] = multiply_add(factor, solved, top[i]);
                });
            }
            __syncwarp();
            for_each_column([&](int i, bool exists, int col) {
                store_if(exists && has_top, a.at(lane, col), top[i]);
                store_if(exists && has_partner, a.at(partner, col), below[i]);
            });
        }
    }
};

} // namespace blasgpu::cuda
