// Where the sums of a piece go: to D as alpha * sums + beta * C, or as they are to the workspace.
#pragma once

#include "cuda/kernels/guarded_access.cuh"
#include "cuda/kernels/operands.cuh"

namespace blasgpu::cuda {

template <class Stored>
struct Target {
    using Sum = SumOf<Stored>;

    Sum alpha, beta;
    const Stored *c;
    Stored *d;
    int64_t ldc, ldd;
    int rows, cols; // that exist, from here to the end of the tile

    // Where an element lies in C and in D.
    struct Place {
        bool exists;
        int64_t in_c, in_d;
    };

    // Finds the results for `Count` elements, of which `place(i)` and `sum(i)` describe each.
    template <int Count, class PlaceOf, class SumAt>
    __device__ void find(Sum (&results)[Count], PlaceOf place, SumAt sum) const {
#pragma unroll
        for (int i = 0; i < Count; ++i) results[i] = is_zero(alpha) ? Sum{} : scale(alpha, sum(i));
        if (is_zero(beta)) return;
        Stored old[Count];
#pragma unroll
        for (int i = 0; i < Count; ++i) old[i] = load_if(place(i).exists, c + place(i).in_c);
#pragma unroll
        for (int i = 0; i < Count; ++i)
            results[i] = scale_add(beta, convert<Sum>(old[i]), results[i]);
    }

    // C may be D, so the compiler overlaps the loads of one call, but never those of two.
    template <int Count, class PlaceOf, class SumAt>
    __device__ void write(PlaceOf place, SumAt sum) const {
        Sum results[Count];
        find(results, place, sum);
#pragma unroll
        for (int i = 0; i < Count; ++i) store(place(i), results[i]);
    }

    __device__ void store(const Place &place, Sum result) const {
        store_if(place.exists, d + place.in_d, convert<Stored>(result));
    }

    __device__ Place place(int row, int col) const {
        return {row < rows && col < cols, col * ldc + row, col * ldd + row};
    }

    // The same target, from this element on.
    __device__ Target from(int row, int col) const {
        const Place first = place(row, col);
        return {alpha, beta, c + first.in_c, d + first.in_d, ldc, ldd, rows - row, cols - col};
    }
};

// Calls `body` with the piece's Target, whose type is known only at run time in half precision.
template <class T, class Body>
__device__ void with_target(const DeviceGemm<T> &gemm, const Piece &piece, Body body) {
    using Sum = SumOf<T>;
    const Pieces &pieces = gemm.pieces;
    const int64_t row = int64_t(piece.row) * pieces.tile_rows;
    const int64_t col = int64_t(piece.col) * pieces.tile_cols;
    const int rows = min(gemm.m - row, int64_t(pieces.tile_rows));
    const int cols = min(gemm.n - col, int64_t(pieces.tile_cols));
    const auto in_result = [&](auto element) -> Target<decltype(element)> {
        using Stored = decltype(element);
        return {gemm.alpha.get(),
                gemm.beta.get(),
                gemm.c.template at<Stored>(piece.item, row, col),
                gemm.d.template at<Stored>(piece.item, row, col),
                gemm.c.ld,
                gemm.d.ld,
                rows,
                cols};
    };
    if constexpr (kIsHalf<T>) {
        if (piece.partial == Piece::kWhole && !gemm.stores_sum_type) return body(in_result(T{}));
    }
    Target<Sum> target = in_result(Sum{});
    if (piece.partial != Piece::kWhole) {
        target.alpha = number<Sum>(1);
        target.beta = {};
        target.ldd = pieces.tile_rows;
        target.d = static_cast<Sum *>(pieces.partials) +
                   int64_t(piece.partial) * (pieces.tile_rows * pieces.tile_cols);
    }
    body(target);
}

} // namespace blasgpu::cuda
