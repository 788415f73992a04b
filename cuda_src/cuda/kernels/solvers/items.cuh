// A matrix or a batch as the solvers' kernels see it.
#pragma once

#include "cuda/kernels/solvers/launches.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

// It ignores a matrix's conjugation. An empty one has no `data`.
template <class T>
struct Items {
    T *data;
    int64_t row_step, col_step, item_step;
    int64_t cols;
    int rows;
    bool row_major;

    explicit Items(const Matrix &x)
        : data(x.empty() ? nullptr : static_cast<T *>(x.data)),
          row_step(x.row_major ? x.ld : x.step), col_step(x.row_major ? x.step : x.ld),
          item_step(x.stride), cols(x.cols), rows(int(x.rows)), row_major(x.row_major) {}

    __device__ Items item(int64_t index) const {
        Items one = *this;
        one.data += index * item_step;
        return one;
    }
    __device__ T *at(int64_t row, int64_t col = 0) const {
        return data + row * row_step + col * col_step;
    }
};

// Notes the first failure in a block whose corner is at `first`. `failed` counts from 1 within the
// block, or is 0.
__device__ inline void report(int64_t *info, int64_t first, int failed) {
    if (first == 0 || (failed && *info == 0)) *info = failed ? first + failed : 0;
}

// Where the content of a row was before these two were swapped.
__device__ inline int before_swap(int row, int one, int other) {
    return row == one ? other : row == other ? one : row;
}

template <class T>
__device__ PartOf<T> real_part(T value) {
    if constexpr (kIsComplex<T>)
        return value.x;
    else
        return value;
}

template <class T>
__device__ PartOf<T> imaginary_part(T value) {
    if constexpr (kIsComplex<T>)
        return value.y;
    else
        return 0;
}

template <class T>
__device__ T times_real(PartOf<T> factor, T value) {
    if constexpr (kIsComplex<T>)
        return {factor * value.x, factor * value.y};
    else
        return factor * value;
}

template <class T>
__device__ T conjugate(T value) {
    return conjugate_if(true, value);
}

} // namespace blasgpu::cuda
