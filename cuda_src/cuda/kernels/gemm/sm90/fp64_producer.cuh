// The two ways of filling the ring of the FP64 kernel: asynchronous copies by a whole warpgroup,
// which take any alignment, and TMA, which leaves more time and power to the tensor cores.
#pragma once

#include "cuda/kernels/gemm/fp64/copier.cuh"
#include "cuda/kernels/gemm/sm90/tensor_map.hpp"
#include "cuda/kernels/gemm/sm90/warpgroup.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::sm90::fp64 {

using namespace cuda::fp64;

template <class I, class T>
__device__ void produce_by_copies(const DeviceGemm<T> &gemm, typename I::Ring ring) {
    SlabCopier<I, I::kRows> a(gemm.a);
    SlabCopier<I, I::kCols> b(gemm.b);
    for (unsigned i = blockIdx.x; i < gemm.pieces.count(); i += gridDim.x) {
        if (I::kMayStandIn && gemm.pieces.is_dropped(i)) continue;
        const Piece piece = gemm.pieces[i];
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
        if (has_readable_runs(a) && has_readable_runs(b))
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
            if (I::kMayStandIn && gemm.pieces.is_dropped(i)) continue;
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
