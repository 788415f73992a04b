// Small results with a long k, in plain multiply-adds, for any GPU.
//
// A warp takes a patch of the result, and its lanes go along k by turns. So next to no work is
// spent beyond the result's edges, and each running sum has a 32nd of the terms.
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/gemm/target.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kSide = 4; // of a patch

template <class T>
struct Tiling {
    using Element = T;
    static constexpr int kRows = 16, kCols = 8, kStep = 128;
    static constexpr int kThreads = 32 * kRows * kCols / (kSide * kSide);
};

// A lane's place in the lines of its patch.
template <class T>
struct Reader {
    const T *next;
    int64_t line_gap, step;
    int lines;
    bool conjugated;

    __device__ Reader(const LineSet<T> &operand, const Piece &piece, int64_t line)
        : next(operand.at(piece.item, line, piece.first_k + threadIdx.x % 32)),
          line_gap(operand.k_major ? operand.ld : 1), step(32 * (operand.k_major ? 1 : operand.ld)),
          lines(operand.lines_from(line, kSide)), conjugated(operand.conjugated) {}

    __device__ void read(T (&values)[kSide]) {
#pragma unroll
        for (int i = 0; i < kSide; ++i)
            values[i] = conjugate_if(conjugated, load_if(i < lines, next + i * line_gap));
        next += step;
    }
};

template <class I>
__global__ void __launch_bounds__(I::kThreads, 2)
    gemm_deep(const BLASGPU_GRID_CONSTANT DeviceGemm<typename I::Element> gemm) {
    using T = typename I::Element;
    const Piece piece = gemm.pieces[blockIdx.x];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const int row = warp * kSide % I::kRows, col = warp * kSide / I::kRows * kSide;
    Reader<T> a(gemm.a, piece, int64_t(piece.row) * I::kRows + row);
    Reader<T> b(gemm.b, piece, int64_t(piece.col) * I::kCols + col);
    let_next_kernel_start();
    wait_for_previous_kernel();
    if (a.lines <= 0 || b.lines <= 0) return;

    T sums[kSide * kSide] = {};
    constexpr int at_once = 16 / sizeof(T);
#pragma unroll at_once
    for (int64_t k = lane; k < piece.depth; k += 32) {
        T from_a[kSide], from_b[kSide];
        a.read(from_a), b.read(from_b);
#pragma unroll
        for (int e = 0; e < kSide * kSide; ++e)
            sums[e] = multiply_add(from_a[e % kSide], from_b[e / kSide], sums[e]);
    }

    T own{};
#pragma unroll
    for (int e = 0; e < kSide * kSide; ++e) {
        const T total = join_lanes(sums[e], [](T x, T y) { return add(x, y); });
        if (e == lane) own = total;
    }
    if (lane >= kSide * kSide) return;
    with_target<EpilogueCode::kInline>(gemm, piece, [&](const auto &tile) {
        tile.template write<1>(
            [&](int) { return tile.place(row + lane % kSide, col + lane / kSide); },
            [&](int) { return own; });
    });
}

using Tilings =
    Instances<Tiling<float>, Tiling<double>, Tiling<ComplexFloat>, Tiling<ComplexDouble>>;

} // namespace

void launch_deep(const KernelCall &call) {
    Tilings::with_chosen(call.choice, [&](auto tiling) {
        using I = decltype(tiling);
        const DeviceGemm<typename I::Element> gemm(call);
        Launch::following(call, gemm.pieces.count(), I::kThreads)(kPortable<gemm_deep<I>>, gemm);
    });
}

} // namespace blasgpu::cuda
