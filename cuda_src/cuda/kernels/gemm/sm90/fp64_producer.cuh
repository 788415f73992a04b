// The two ways of filling the ring of the FP64 kernel: asynchronous copies by a whole warpgroup,
// which take any alignment, and TMA, which leaves more time and power to the tensor cores.
#pragma once

#include "cuda/kernels/gemm/operands.cuh"
#include "cuda/kernels/gemm/sm90/fp64_layout.cuh"
#include "cuda/kernels/gemm/sm90/tensor_map.hpp"
#include "cuda/kernels/gemm/sm90/warpgroup.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::sm90::fp64 {

// One thread's part in copying step after step. A warpgroup covers some runs at a time, 16 bytes
// to a thread if alignment allows, and else one element.
template <class I, int Lines>
class SlabCopier {
    using T = typename I::Element;

public:
    __device__ explicit SlabCopier(const LineSet<T> &operand) : operand_(operand) {}

    __device__ void begin(const Piece &piece, int tile) {
        const int64_t first_line = int64_t(tile) * Lines;
        lines_ = operand_.lines_from(first_line, Lines);
        next_ = operand_.at(piece.item, first_line, piece.first_k);
    }

    __device__ bool has_all_lines_in_vectors() const { return lines_ == Lines && has_vectors(); }

    // For a whole step of such an operand. Each instruction here can delay the tensor cores.
    template <bool KMajor>
    __device__ void start_whole(const T *slab) {
        start<kVectorLength<T>, KMajor, true>(slab, threadIdx.x, I::kStep);
    }

    // Beyond `depth`, the slab gets zeros. Lines that do not exist keep what was there, since they
    // reach only sums that are never written.
    __device__ void start(const T *slab, int depth) {
        const unsigned thread = thread_index_anew();
        if (has_vectors())
            operand_.k_major ? start<kVectorLength<T>, true>(slab, thread, depth)
                             : start<kVectorLength<T>, false>(slab, thread, depth);
        else
            operand_.k_major ? start<1, true>(slab, thread, depth)
                             : start<1, false>(slab, thread, depth);
    }

private:
    __device__ bool has_vectors() const { return kVectorLength<T> == 1 || operand_.whole_vectors; }

    template <int Width, bool KMajor, bool Whole = false>
    __device__ void start(const T *slab, unsigned thread, int depth) {
        using Layout = SlabLayout<I, Lines, KMajor>;
        constexpr int abreast = Layout::kRunLength / Width;
        constexpr int runs_at_once = kWarpgroupThreads / abreast;
        static_assert(abreast <= kWarpgroupThreads);
        const int run = thread % kWarpgroupThreads / abreast, in_run = thread % abreast * Width;
        const int runs_left = Whole ? Layout::kRuns : (KMajor ? lines_ : depth) - run;
        const bool in_reach = Whole || in_run < (KMajor ? depth : lines_);

        const uint32_t to = shared_address(slab) + Layout::offset_in_runs(run, in_run);
        const T *from = next_ + run * operand_.ld + in_run;
        next_ += KMajor ? I::kStep : I::kStep * operand_.ld;
        if ((!KMajor && !in_reach) || (runs_at_once > Layout::kRuns && run >= Layout::kRuns))
            return;
#pragma unroll
        for (int i = 0; i < Layout::kRuns; i += runs_at_once, from += runs_at_once * operand_.ld)
            async_copy<Width * sizeof(T)>(Layout::moved(to, Layout::offset_in_runs(i, 0)), from,
                                          !KMajor || i < runs_left,
                                          KMajor ? !in_reach : i >= runs_left);
    }

    const LineSet<T> &operand_;
    const T *next_;
    int lines_;
};

template <class I, class T>
__device__ void produce_by_copies(const DeviceGemm<T> &gemm, typename I::Ring ring) {
    SlabCopier<I, I::kRows> a(gemm.a);
    SlabCopier<I, I::kCols> b(gemm.b);
    for (unsigned i = blockIdx.x; i < gemm.pieces.count(); i += gridDim.x) {
        const Piece piece = gemm.pieces[i];
        if (piece.is_dropped()) continue;
        a.begin(piece, piece.row);
        b.begin(piece, piece.col);
        wait_for_previous_kernel();
        int k_left = piece.depth;
        const auto fill_until = [&](int least_k_left, auto start_copies) {
#pragma unroll 1
            for (; k_left >= least_k_left; k_left -= I::kStep, ring.advance()) {
                ring.await_drained();
                start_copies(ring.stage());
                ring.filled().arrive_after_async_copies();
            }
        };
        if (a.has_all_lines_in_vectors() && b.has_all_lines_in_vectors())
            gemm.with_layouts([&](auto a_k_major, auto b_k_major) {
                fill_until(I::kStep, [&](const typename I::Stage &stage) {
                    a.template start_whole<a_k_major.value>(stage.a);
                    b.template start_whole<b_k_major.value>(stage.b);
                });
            });
        fill_until(1, [&](const typename I::Stage &stage) {
            a.start(stage.a, k_left);
            b.start(stage.b, k_left);
        });
    }
    ring.hand_over_unfilled();
    async_copies_wait();
}

struct NoMaps {
    static constexpr bool exist = false;
};

struct TensorMaps {
    CUtensorMap a, b;
    bool exist;
};

template <class I>
using MapsOf = std::conditional_t<I::kSuitsTma, TensorMaps, NoMaps>;

template <class I>
MapsOf<I> maps_of(const Gemm &gemm) {
    if constexpr (I::kSuitsTma) {
        const Matrix a = gemm.a, b = gemm.b.transposed();
        if (has_tensor_map(a) && has_tensor_map(b))
            return {tensor_map(a, a.row_major ? I::kRows : I::kStep),
                    tensor_map(b, b.row_major ? I::kCols : I::kStep), true};
    }
    return {};
}

template <class I, int Lines, bool KMajor, class T>
__device__ void start_boxes(T *slab, const CUtensorMap &map, int item, int line, int k,
                            Barrier &filled) {
    using Layout = SlabLayout<I, Lines, KMajor>;
    constexpr int doubles = sizeof(T) / sizeof(double); // in which the map counts
#pragma unroll
    for (int i = 0; i < Layout::kRunLength; i += Layout::kBoxLength)
        box_copy(slab + i * Layout::kRuns, &map,
                 {((KMajor ? k : line) + i) * doubles, KMajor ? line : k, item}, filled);
}

// By one thread.
template <class I, class T>
__device__ void produce_by_tma(const DeviceGemm<T> &gemm, const TensorMaps &maps,
                               typename I::Ring ring) {
    wait_for_previous_kernel();
    gemm.with_layouts([&](auto a_k_major, auto b_k_major) {
        for (unsigned i = blockIdx.x; i < gemm.pieces.count(); i += gridDim.x) {
            const Piece piece = gemm.pieces[i];
            const int end = piece.first_k + piece.depth;
#pragma unroll 1
            for (int k = piece.first_k; k < end; k += I::kStep, ring.advance()) {
                ring.await_drained();
                ring.filled().arrive_expecting(sizeof(ring.stage()));
                start_boxes<I, I::kRows, a_k_major.value>(ring.stage().a, maps.a,
                                                          gemm.a.stride ? piece.item : 0,
                                                          piece.row * I::kRows, k, ring.filled());
                start_boxes<I, I::kCols, b_k_major.value>(ring.stage().b, maps.b,
                                                          gemm.b.stride ? piece.item : 0,
                                                          piece.col * I::kCols, k, ring.filled());
            }
        }
    });
    ring.hand_over_unfilled();
}

} // namespace blasgpu::cuda::sm90::fp64
