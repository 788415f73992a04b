// Products with a short k, in plain multiply-adds, for any GPU.
//
// Writing D takes their time. So a block loads all of k at once, its threads write their sums
// straight from registers, and many blocks run together.
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/gemm/target.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

// A warp takes all rows of a few columns.
template <class T>
struct Tiling {
    using Element = T;
    using Sum = SumOf<T>;
    static constexpr int kThreads = 256, kRowsEach = 4, kColsEach = 32 / sizeof(Sum);
    static constexpr int kRows = 32 * kRowsEach, kCols = kThreads / 32 * kColsEach, kStep = 16;
};

// Each line gets some threads, which go along k by turns.
template <class I, int Lines, class T>
__device__ void load(SumOf<T> (&slab)[I::kStep][Lines], const LineSet<T> &operand,
                     const Piece &piece, int tile) {
    constexpr int gap = I::kThreads / Lines;
    const int line = threadIdx.x % Lines, first_k = threadIdx.x / Lines;
    const int64_t own_line = int64_t(tile) * Lines + line;
    const int depth = own_line < operand.lines ? piece.depth : 0;
    const T *from = operand.at(piece.item, own_line, piece.first_k + first_k);
    const int64_t step = gap * (operand.k_major ? 1 : operand.ld);
    T values[I::kStep / gap];
#pragma unroll
    for (int i = 0; i < I::kStep / gap; ++i, from += step)
        values[i] = load_if(first_k + i * gap < depth, from);
#pragma unroll
    for (int i = 0; i < I::kStep / gap; ++i)
        slab[first_k + i * gap][line] =
            conjugate_if(operand.conjugated, convert<SumOf<T>>(values[i]));
}

template <class I>
__global__ void __launch_bounds__(I::kThreads, 3)
    gemm_shallow(const BLASGPU_GRID_CONSTANT DeviceGemm<typename I::Element> gemm) {
    using Sum = typename I::Sum;
    __shared__ __align__(16) Sum a[I::kStep][I::kRows], b[I::kStep][I::kCols];
    const Piece piece = gemm.pieces[blockIdx.x];
    let_next_kernel_start();
    wait_for_previous_kernel();
    load<I>(b, gemm.b, piece, piece.col);
    load<I>(a, gemm.a, piece, piece.row);
    __syncthreads();

    const int row = threadIdx.x % 32, col = threadIdx.x / 32 * I::kColsEach;
    Sum sums[I::kColsEach][I::kRowsEach] = {};
#pragma unroll 1
    for (int k = 0; k < int(piece.depth); ++k)
#pragma unroll
        for (int j = 0; j < I::kColsEach; ++j)
#pragma unroll
            for (int i = 0; i < I::kRowsEach; ++i)
                sums[j][i] = multiply_add(a[k][row + 32 * i], b[k][col + j], sums[j][i]);

    with_target<EpilogueCode::kInline>(gemm, piece, [&](const auto &tile) {
        constexpr int cols_at_once = I::kColsEach / 2;
#pragma unroll
        for (int first = 0; first < I::kColsEach; first += cols_at_once) {
            const auto target = tile.from(row, col + first);
            target.template write<cols_at_once * I::kRowsEach>(
                [&](int e) { return target.place(e % I::kRowsEach * 32, e / I::kRowsEach); },
                [&](int e) { return sums[first + e / I::kRowsEach][e % I::kRowsEach]; });
        }
    });
}

using Tilings = Instances<Tiling<float>, Tiling<double>, Tiling<ComplexFloat>,
                          Tiling<ComplexDouble>, Tiling<__half>, Tiling<__nv_bfloat16>>;

} // namespace

void launch_shallow(const KernelCall &call) {
    Tilings::with_chosen(call.choice, [&](auto tiling) {
        using I = decltype(tiling);
        const DeviceGemm<typename I::Element> gemm(call);
        Launch::following(call, gemm.pieces.count(), I::kThreads)(kPortable<gemm_shallow<I>>, gemm);
    });
}

} // namespace blasgpu::cuda
