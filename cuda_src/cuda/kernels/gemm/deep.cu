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
    static constexpr int kRows = 16, kCols = 8, kStep = sizeof(T) > 8 ? 64 : 128;
    static constexpr int kThreads = 32 * kRows * kCols / (kSide * kSide);
};

// A step of an operand, on its way to shared memory. Threads go along its runs in either layout.
template <class I, int Lines>
class Loader {
    using T = typename I::Element;
    static constexpr int kEach = Lines * I::kStep / I::kThreads;
    static constexpr int kLinesAtOnce = I::kThreads / I::kStep, kDepthAtOnce = I::kThreads / Lines;

public:
    using Slab = T[Lines][I::kStep + 1];

    __device__ Loader(const LineSet<T> &operand, const Piece &piece, int tile)
        : operand_(operand), line_(operand.k_major ? threadIdx.x / I::kStep : threadIdx.x % Lines),
          k_(operand.k_major ? threadIdx.x % I::kStep : threadIdx.x / Lines),
          lines_(operand.lines_from(int64_t(tile) * Lines, Lines)),
          next_(operand.at(piece.item, int64_t(tile) * Lines + line_, piece.first_k + k_)) {}

    __device__ void load(int depth) {
        const int64_t gap = operand_.ld * (operand_.k_major ? kLinesAtOnce : kDepthAtOnce);
#pragma unroll
        for (int i = 0; i < kEach; ++i)
            values_[i] = load_if(line(i) < lines_ && k(i) < depth, next_ + i * gap);
        next_ += I::kStep * (operand_.k_major ? 1 : operand_.ld);
    }
    __device__ void store(Slab &slab) const {
#pragma unroll
        for (int i = 0; i < kEach; ++i)
            slab[line(i)][k(i)] = conjugate_if(operand_.conjugated, values_[i]);
    }
    __device__ bool has_line(int line) const { return line < lines_; }

private:
    __device__ int line(int i) const { return line_ + (operand_.k_major ? i * kLinesAtOnce : 0); }
    __device__ int k(int i) const { return k_ + (operand_.k_major ? 0 : i * kDepthAtOnce); }

    const LineSet<T> &operand_;
    const int line_, k_, lines_;
    const T *next_;
    T values_[kEach];
};

template <class I>
__global__ void __launch_bounds__(I::kThreads, 2)
    gemm_deep(const BLASGPU_GRID_CONSTANT DeviceGemm<typename I::Element> gemm) {
    using T = typename I::Element;
    __shared__ typename Loader<I, I::kRows>::Slab a;
    __shared__ typename Loader<I, I::kCols>::Slab b;
    const Piece piece = gemm.pieces[blockIdx.x];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const int row = warp * kSide % I::kRows, col = warp * kSide / I::kRows * kSide;
    Loader<I, I::kRows> from_a(gemm.a, piece, piece.row);
    Loader<I, I::kCols> from_b(gemm.b, piece, piece.col);
    const auto load = [&](int64_t left) {
        const int depth = max(int64_t(0), min(left, int64_t(I::kStep)));
        from_a.load(depth), from_b.load(depth);
    };
    let_next_kernel_start();
    wait_for_previous_kernel();

    T sums[kSide * kSide] = {};
    load(piece.depth);
#pragma unroll 1
    for (int64_t left = piece.depth; left > 0; left -= I::kStep) {
        __syncthreads();
        from_a.store(a), from_b.store(b);
        __syncthreads();
        load(left - I::kStep);
        if (!from_a.has_line(row) || !from_b.has_line(col)) continue;
#pragma unroll 1
        for (int k = lane; k < I::kStep; k += 32)
#pragma unroll
            for (int e = 0; e < kSide * kSide; ++e)
                sums[e] = multiply_add(a[row + e % kSide][k], b[col + e / kSide][k], sums[e]);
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
