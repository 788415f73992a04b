// Foresees the tiles that would fail the wide format's check too. A single failure sends a tile to
// the FMA kernel, so one that is found here spares it the wide format.
#pragma once

#include "cuda/kernels/gemm/split/check.cuh"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda {

// Where one sum never exceeds this many times its least, some other of the tile is likely to fail.
constexpr float kLeastWideMargin = 64;

// By a whole warp. Each lane looks at one element of the tile's diagonal, and the warp tries the
// first that could fail. A sum that passes mostly shows it in its first terms.
template <class T>
__device__ bool is_beyond_wide_format(const SplitGemm<T> &split, const Work &work) {
    constexpr int loads_in_flight = 32 / sizeof(T), gap = kPanelLines / 32;
    const DeviceGemm<T> &gemm = split.gemm;
    const Piece &piece = work.piece;
    const int lane = threadIdx.x % 32;
    const float least_of_lane = least_wide_sum(split, work, lane * gap, lane * gap);
    const int tried = __ffs(__ballot_sync(~0u, least_of_lane > 0)) - 1, line = tried * gap;
    if (tried < 0) return false;

    const float enough = kLeastWideMargin * of_lane(tried, least_of_lane);
    const int row = row_of_real_line<T>(work.a_panel * kPanelLines + line);
    const int col = piece.col * kPanelLines + line;
    const auto scale_of = [&](const PackedOperand &operand, int64_t panel) {
        return number<T>(wide_scale(operand.lines[panel * kPanelLines + line].root_scale));
    };
    const T a_scale = scale_of(split.a, split.a_panel(work));
    const T b_scale = scale_of(split.b, split.b_panel(work));
    T sum{};
    for (int first_k = 0; first_k < piece.depth; first_k += 32 * loads_in_flight) {
        T a[loads_in_flight], b[loads_in_flight];
#pragma unroll
        for (int i = 0; i < loads_in_flight; ++i) {
            const int k = first_k + 32 * i + lane;
            a[i] = load_if(k < piece.depth, gemm.a.at(piece.item, row, piece.first_k + k));
            b[i] = load_if(k < piece.depth, gemm.b.at(piece.item, col, piece.first_k + k));
        }
#pragma unroll
        for (int i = 0; i < loads_in_flight; ++i)
            sum = multiply_add(scale(a_scale, conjugate_if(gemm.a.conjugated, a[i])),
                               scale(b_scale, conjugate_if(gemm.b.conjugated, b[i])), sum);
        if (!(magnitude(join_lanes(sum, add<T>)) < enough)) return false;
    }
    return true;
}

} // namespace blasgpu::cuda
