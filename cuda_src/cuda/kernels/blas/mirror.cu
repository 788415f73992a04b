// Copies what lies below the diagonal of a symmetric or Hermitian result to its place above.
#include "cuda/kernels/blas/mirror.hpp"

#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/guarded_access.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kThreads = 256;
template <class T>
constexpr int kSide = sizeof(T) > 8 ? 32 : 64;
// A block takes as many small items as have this many elements.
constexpr int kGroupElements = 8 * kThreads;

// Real numbers are only moved, so types of one size share their kernels.
template <class T>
using Moved = std::conditional_t<kIsComplex<T>, T, BitsOf<T>>;

template <class T>
struct Mirroring {
    const T *from;
    T *to;
    int64_t rows, cols, count; // of `from`
    int64_t from_ld, to_ld, from_stride, to_stride;
    bool is_hermitian;

    __host__ __device__ bool is_in_place() const { return from == to; }
    __device__ T image(T value, bool on_diagonal) const {
        return real_if(is_hermitian && on_diagonal, conjugate_if(is_hermitian, value));
    }
};

// A tile passes through shared memory, so that both sides go along their runs.
template <class T>
__global__ void __launch_bounds__(kThreads)
    mirror_tiles(Mirroring<T> job, Divisor tiles_down, Divisor item_tiles) {
    constexpr int side = kSide<T>, gap = kThreads / side, each = side / gap;
    __shared__ T tile[side][side + 1]; // [column of `from`][row]
    const int64_t item = item_tiles.quotient(blockIdx.x);
    const unsigned in_item = item_tiles.remainder(blockIdx.x);
    const int64_t first_row = int64_t(tiles_down.remainder(in_item)) * side;
    const int64_t first_col = int64_t(tiles_down.quotient(in_item)) * side;
    wait_for_previous_kernel();
    let_next_kernel_start();
    if (job.is_in_place() && first_row < first_col) return;

    const bool is_crossed = job.is_in_place() && first_row == first_col;
    const int rows = min(job.rows - first_row, int64_t(side));
    const int cols = min(job.cols - first_col, int64_t(side));
    const auto counts = [&](int row, int col) {
        return row < rows && col < cols && (!is_crossed || row >= col);
    };
    const int place = threadIdx.x % side, run = threadIdx.x / side;

    const T *from =
        job.from + item * job.from_stride + (first_col + run) * job.from_ld + first_row + place;
    T values[each];
#pragma unroll
    for (int e = 0; e < each; ++e)
        values[e] = load_if(counts(place, run + e * gap), from + e * gap * job.from_ld);
#pragma unroll
    for (int e = 0; e < each; ++e) tile[run + e * gap][place] = values[e];
    __syncthreads();

    T *to = job.to + item * job.to_stride + (first_row + run) * job.to_ld + first_col + place;
#pragma unroll
    for (int e = 0; e < each; ++e) {
        const int row = run + e * gap;
        store_if(counts(row, place), to + e * gap * job.to_ld,
                 job.image(tile[place][row], is_crossed && row == place));
    }
}

// In place. Threads write in the order of memory, and the cache gathers what they read.
template <class T>
__global__ void __launch_bounds__(kThreads)
    mirror_small_items(Mirroring<T> job, Divisor order, int group_items) {
    constexpr int each = kGroupElements / kThreads;
    const int64_t first_item = int64_t(blockIdx.x) * group_items;
    const unsigned items = min(job.count - first_item, int64_t(group_items));
    wait_for_previous_kernel();
    let_next_kernel_start();

    T values[each], *places[each];
    bool wanted[each], on_diagonal[each];
#pragma unroll
    for (int e = 0; e < each; ++e) {
        const unsigned index = threadIdx.x + e * kThreads, run = order.quotient(index);
        const unsigned row = order.remainder(index), col = order.remainder(run);
        const unsigned item = order.quotient(run);
        T *const matrix = job.to + (first_item + item) * job.to_stride;
        on_diagonal[e] = row == col;
        wanted[e] = item < items && (row < col || (on_diagonal[e] && job.is_hermitian));
        places[e] = matrix + col * job.to_ld + row;
        values[e] = load_if(wanted[e], matrix + row * job.to_ld + col);
    }
#pragma unroll
    for (int e = 0; e < each; ++e)
        store_if(wanted[e], places[e], job.image(values[e], on_diagonal[e]));
}

} // namespace

void launch_mirror(cudaStream_t stream, const DeviceProperties &gpu, const Matrix &from,
                   const Matrix &to, bool is_hermitian) {
    const auto in_blocks = [&](int64_t blocks) {
        return Launch{stream, blocks, kThreads, 0, 1, gpu.is_hopper()};
    };
    with_compute_type(to.type, [&](auto value) {
        using T = Moved<decltype(value)>;
        const Mirroring<T> job{static_cast<const T *>(from.data),
                               static_cast<T *>(to.data),
                               from.rows,
                               from.cols,
                               from.count,
                               from.ld,
                               to.ld,
                               from.stride,
                               to.stride,
                               is_hermitian};
        const int group_items = kGroupElements / (from.rows * from.cols);
        if (job.is_in_place() && group_items > 0)
            return in_blocks(ceil_div(from.count, group_items))(
                kPortable<mirror_small_items<T>>, job, Divisor(from.rows), group_items);
        const int64_t down = ceil_div(from.rows, kSide<T>);
        const int64_t item_tiles = down * ceil_div(from.cols, kSide<T>);
        in_blocks(item_tiles * from.count)(kPortable<mirror_tiles<T>>, job, Divisor(down),
                                           Divisor(item_tiles));
    });
}

} // namespace blasgpu::cuda
