// Repairs the listed elements, each by a dot product in double precision of the caller's own lines.
#pragma once

#include "cuda/kernels/gemm/split/gemm.cuh"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda {

// By all blocks, with all their threads.
template <int Warps, class T>
__device__ void repair_elements(const SplitGemm<T> &split, unsigned count,
                                DoubleOf<T> (&of_warp)[Warps]) {
    constexpr int loads_in_flight = 32 / sizeof(T);
    const DeviceGemm<T> &gemm = split.gemm;
    // A team of warps shares each sum, so that few loads wait in turn. Its size depends on k alone.
    int team_warps = 1;
    while (team_warps < Warps && 2 * team_warps * 32 * loads_in_flight < gemm.k) team_warps *= 2;
    const int teams = Warps / team_warps, team_threads = 32 * team_warps;
    const int warp = threadIdx.x / 32, in_team = threadIdx.x % team_threads;

    for (unsigned first = blockIdx.x; first < count; first += teams * gridDim.x) {
        const unsigned index = first + warp / team_warps * gridDim.x;
        const Repair repair = split.repairs[min(index, count - 1)];
        const Work work = split.work_of(repair.tile);
        const Piece &piece = work.piece;
        const int row = work.rank * kPanelLines / kRealsIn<T> + repair.row;
        const int64_t a_line = int64_t(piece.row) * gemm.pieces.tile_rows + row;
        const int64_t b_line = int64_t(piece.col) * kPanelLines + repair.col;
        const int depth = index < count ? piece.depth : 0;

        DoubleOf<T> sum{};
        for (int first_k = in_team; first_k < depth; first_k += loads_in_flight * team_threads) {
            T a[loads_in_flight], b[loads_in_flight];
#pragma unroll
            for (int i = 0; i < loads_in_flight; ++i) {
                const int k = first_k + i * team_threads;
                a[i] = load_if(k < depth, gemm.a.at(piece.item, a_line, piece.first_k + k));
                b[i] = load_if(k < depth, gemm.b.at(piece.item, b_line, piece.first_k + k));
            }
#pragma unroll
            for (int i = 0; i < loads_in_flight; ++i)
                sum =
                    multiply_add(convert<DoubleOf<T>>(conjugate_if(gemm.a.conjugated, a[i])),
                                 convert<DoubleOf<T>>(conjugate_if(gemm.b.conjugated, b[i])), sum);
        }
        sum = join_lanes(sum, add<DoubleOf<T>>);
        __syncthreads();
        if (threadIdx.x % 32 == 0) of_warp[warp] = sum;
        __syncthreads();
        if (in_team > 0 || index >= count) continue;
        for (int other = 1; other < team_warps; ++other) sum = add(sum, of_warp[warp + other]);
        with_target<EpilogueCode::kInline>(gemm, piece, [&](const Target<T> &tile) {
            tile.template write<1>([&](int) { return tile.place(row, repair.col); },
                                   [&](int) { return convert<T>(sum); });
        });
    }
}

} // namespace blasgpu::cuda
