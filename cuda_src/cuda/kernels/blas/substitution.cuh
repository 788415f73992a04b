// What the triangular solves share. They go by forward substitution. No block of the triangle is
// ever inverted, so the backward error is small whatever its condition.
#pragma once

#include "cuda/kernels/pivot.cuh"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

// Any triangle as a lower one: the rows and columns of an upper one are counted from the end.
template <class T>
struct LowerTriangle {
    Stored<T> a;
    int64_t order, width; // the diagonals below the main one
    bool is_reversed;

    explicit LowerTriangle(const Operand &x)
        : a(x), order(x.rows()), width(std::min(std::max(x.below, x.above), order)),
          is_reversed(!x.is_lower()) {}

    __device__ int64_t index(int64_t row) const { return is_reversed ? order - 1 - row : row; }
    // It is 0 where nothing is stored. negated() must be applied to it.
    __device__ T load(int64_t row, int64_t col) const {
        return load_if(row < order && uint64_t(row - col - 1) < uint64_t(width),
                       a.at(index(row), index(col)));
    }
    __device__ T negated(T loaded) const { return negate(conjugate_if(a.conjugated, loaded)); }
    __device__ Pivot<T> pivot(int64_t row) const {
        return Pivot<T>(row < order ? a.diagonal(index(row)) : number<T>(1));
    }
};

} // namespace blasgpu::cuda
