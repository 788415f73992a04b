// Where the sums of a piece go: to D as alpha * sums + beta * C with the epilogue, or as they are
// to the workspace.
#pragma once

#include "cuda/kernels/gemm/operands.cuh"
#include "cuda/kernels/guarded_access.cuh"

namespace blasgpu::cuda {

template <class Stored>
struct Target {
    using Sum = SumOf<Stored>;

    Sum alpha, beta;
    const Stored *c;
    Stored *d;
    int64_t ldc, ldd;
    int rows, cols;            // that exist, from here to the end of the tile
    const Sum *bias = nullptr; // or NULL
    bool bias_per_row = false, relu = false;

    // Where an element lies in C and in D.
    struct Place {
        bool exists;
        int64_t in_c, in_d;
        int row = 0, col = 0;

        __device__ Place only_if(bool wanted) const {
            return {exists && wanted, in_c, in_d, row, col};
        }
    };

    // Finds the results for `Count` elements, of which `place(i)` and `sum(i)` describe each.
    template <int Count, class PlaceOf, class SumAt>
    __device__ void find(Sum (&results)[Count], PlaceOf place, SumAt sum) const {
#pragma unroll
        for (int i = 0; i < Count; ++i) results[i] = is_zero(alpha) ? Sum{} : scale(alpha, sum(i));
        if (!is_zero(beta)) {
            Stored old[Count];
#pragma unroll
            for (int i = 0; i < Count; ++i) old[i] = load_if(place(i).exists, c + place(i).in_c);
#pragma unroll
            for (int i = 0; i < Count; ++i)
                results[i] = scale_add(beta, convert<Sum>(old[i]), results[i]);
        }
        // Two loops, so that the compiler sees which elements share a load.
        if (bias && bias_per_row) {
#pragma unroll
            for (int i = 0; i < Count; ++i)
                results[i] = add(results[i], place(i).row < rows ? bias[place(i).row] : Sum{});
        } else if (bias) {
#pragma unroll
            for (int i = 0; i < Count; ++i)
                results[i] = add(results[i], place(i).col < cols ? bias[place(i).col] : Sum{});
        }
        if (!kIsComplex<Sum> && relu) {
#pragma unroll
            for (int i = 0; i < Count; ++i) results[i] = rectified(results[i]);
        }
    }

    // C may be D, so the compiler overlaps the loads of one call, but never those of two.
    template <int Count, class PlaceOf, class SumAt>
    __device__ void write(PlaceOf place, SumAt sum) const {
        Sum results[Count];
        find(results, place, sum);
#pragma unroll
        for (int i = 0; i < Count; ++i) store(place(i), results[i]);
    }

    // The same, within a triangle of D, in which this target starts at `row` and `col`.
    template <int Count, class PlaceOf, class SumAt>
    __device__ void write_triangle(const Triangle &triangle, int64_t row, int64_t col,
                                   PlaceOf place, SumAt sum) const {
        // Scalars in device memory may turn out to ask for BLAS's quick return.
        if (triangle.place == Triangle::kInResult && is_zero(alpha) && is_one(beta)) return;
        const auto within = [&](int i) {
            return place(i).only_if(triangle.holds(row + place(i).row, col + place(i).col));
        };
        Sum results[Count];
        find(results, within, sum);
#pragma unroll
        for (int i = 0; i < Count; ++i) {
            const bool is_on_diagonal = row + place(i).row == col + place(i).col;
            store(within(i), real_if(triangle.has_real_diagonal && is_on_diagonal, results[i]));
        }
    }

    __device__ void store(const Place &place, Sum result) const {
        store_if(place.exists, d + place.in_d, convert<Stored>(result));
    }

    __device__ Place place(int row, int col) const {
        return {row < rows && col < cols, col * ldc + row, col * ldd + row, row, col};
    }

    // The same target, from this element on.
    __device__ Target from(int row, int col) const {
        const Place first = place(row, col);
        Target rest = *this;
        rest.c += first.in_c, rest.d += first.in_d, rest.rows -= row, rest.cols -= col;
        if (bias) rest.bias += bias_per_row ? row : col;
        return rest;
    }
};

// Merely jumping over the epilogue's code slowed plain products by up to 15%. So a body is compiled
// once more for it, unless it seldom runs.
enum class EpilogueCode { kNone, kApart, kInline };

// Calls `body` with the piece's Target, whose type is known only at run time in half precision.
template <EpilogueCode Code = EpilogueCode::kApart, class T, class Body>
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
    const auto finish = [&](auto target) {
        const Epilogue &epilogue = gemm.epilogue;
        const bool is_plain =
            Code == EpilogueCode::kNone || !epilogue || piece.partial != Piece::kWhole;
        if (Code != EpilogueCode::kInline && __builtin_expect(is_plain, 1)) return body(target);
        const auto *bias = static_cast<const Sum *>(epilogue.bias);
        target.bias = bias && !is_plain ? bias + (epilogue.per_row ? row : col) : nullptr;
        target.bias_per_row = epilogue.per_row, target.relu = epilogue.relu && !is_plain;
        body(target);
    };
    if constexpr (kIsHalf<T>) {
        if (piece.partial == Piece::kWhole && !gemm.stores_sum_type) return finish(in_result(T{}));
    }
    Target<Sum> target = in_result(Sum{});
    if (piece.partial != Piece::kWhole) {
        target.alpha = number<Sum>(1);
        target.beta = {};
        target.ldd = pieces.tile_rows;
        target.d = static_cast<Sum *>(pieces.partials) +
                   int64_t(piece.partial) * (pieces.tile_rows * pieces.tile_cols);
    }
    finish(target);
}

} // namespace blasgpu::cuda
