// The solvers' small kernels, which look at a diagonal or at `info`.
#include "cuda/kernels/solvers/reflector.cuh"

namespace blasgpu::cuda {
namespace {

template <class T>
__global__ void reciprocals_to_diagonal(Items<T> tau, Items<T> s) {
    follow_previous_kernel();
    const int i = blockIdx.x * kBlockThreads + threadIdx.x;
    if (i < s.rows) *s.at(i, i) = reciprocal_of_tau(*tau.at(i));
}

template <class T>
__global__ void find_zero_on_diagonal(Items<T> batch, Items<int64_t> info) {
    __shared__ int first;
    follow_previous_kernel();
    const Items<T> a = batch.item(blockIdx.x);
    int own = a.rows;
    if (threadIdx.x == 0) first = own;
#pragma unroll 8
    for (int i = threadIdx.x; i < a.rows; i += kBlockThreads)
        if (is_zero(*a.at(i, i))) own = min(own, i);
    __syncthreads();
    if (own < a.rows) atomicMin(&first, own);
    __syncthreads();
    if (threadIdx.x == 0) *info.item(blockIdx.x).data = first < a.rows ? first + 1 : 0;
}

// Failures are rare, so it is made to leave quickly rather than to copy quickly.
template <class T>
__global__ void restore_if_failed(Items<T> saved, Items<T> b, Items<int64_t> info,
                                  unsigned blocks_each) {
    follow_previous_kernel();
    const unsigned item = blockIdx.x / blocks_each;
    if (*info.item(item).data == 0) return;
    for (int64_t col = blockIdx.x % blocks_each; col < b.cols; col += blocks_each)
        for (int row = threadIdx.x; row < b.rows; row += kBlockThreads)
            *b.item(item).at(row, col) = *saved.item(item).at(row, col);
}

template <class T>
__global__ void clear_if_no_rank(Items<T> r, Items<T> b, int64_t *info) {
    follow_previous_kernel();
    if (*info != 1) return;
    for (int col = 0; col < r.rows; ++col) {
        bool has_value = false;
        for (int row = threadIdx.x; row <= col; row += kBlockThreads)
            has_value |= !is_zero(*r.at(row, col));
        if (__syncthreads_or(has_value)) return;
    }
    for (int64_t col = 0; b.data && col < b.cols; ++col)
        for (int row = threadIdx.x; row < b.rows; row += kBlockThreads) *b.at(row, col) = T{};
    if (threadIdx.x == 0) *info = 0;
}

} // namespace

void queue_reciprocals_to_diagonal(Pass &pass, const Matrix &tau, const Matrix &s) {
    with_blas_type(s.type, [&](auto value) {
        using T = decltype(value);
        launch<reciprocals_to_diagonal<T>>(pass, ceil_div(s.rows, kBlockThreads), Items<T>(tau),
                                           Items<T>(s));
    });
}

void queue_find_zero_on_diagonal(Pass &pass, const Matrix &a, const Matrix &info) {
    with_blas_type(a.type, [&](auto value) {
        using T = decltype(value);
        launch<find_zero_on_diagonal<T>>(pass, info.count, Items<T>(a), Items<int64_t>(info));
    });
}

void queue_restore_if_failed(Pass &pass, const Matrix &saved, const Matrix &b, const Matrix &info) {
    with_blas_type(b.type, [&](auto value) {
        using T = decltype(value);
        const int64_t blocks_each =
            std::min(b.cols, ceil_div(4 * pass.gpu.multiprocessors, b.count));
        launch<restore_if_failed<T>>(pass, b.count * blocks_each, Items<T>(saved), Items<T>(b),
                                     Items<int64_t>(info), unsigned(blocks_each));
    });
}

void queue_clear_if_no_rank(Pass &pass, const Matrix &r, const Matrix &b, const Matrix &info) {
    with_blas_type(r.type, [&](auto value) {
        using T = decltype(value);
        launch<clear_if_no_rank<T>>(pass, 1, Items<T>(r), Items<T>(b),
                                    static_cast<int64_t *>(info.data));
    });
}

} // namespace blasgpu::cuda
