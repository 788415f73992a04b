// A matrix times its own transpose. Every back end computes the lower triangle and mirrors it.
#pragma once

#include "base/arithmetic.hpp"
#include "base/problems/gemm.hpp"

namespace blasgpu {

enum class Symmetry { kNone, kSymmetric, kHermitian };

// What each item of the result must be, whatever the values in memory are.
Symmetry symmetry_of(const Gemm &gemm);
inline bool is_mirrored(const Gemm &gemm) { return symmetry_of(gemm) != Symmetry::kNone; }

// One factor of such a product, as a view of the other's memory.
inline Matrix as_transpose_of(const Matrix &other, const Matrix &factor) {
    Matrix view = other.transposed();
    view.conjugated = factor.conjugated;
    return view;
}

// Where the mirror image of a part of D goes.
struct Image {
    Symmetry symmetry = Symmetry::kNone;
    Matrix opposite{}; // the block of D across the diagonal, unless the part lies on that

    bool is_within_part() const { return symmetry != Symmetry::kNone && opposite.empty(); }
    bool is_hermitian() const { return symmetry == Symmetry::kHermitian; }
    // The elements of D that a part gives.
    double elements_with(const Gemm &part) const {
        return double(part.d.elements() + opposite.elements());
    }
};

// Like for_each_part, but calls `visit(part, image)`. A mirrored product needs equal `rows` and
// `cols`, and has no parts above the diagonal.
template <class Visit>
void for_each_needed_part(const Gemm &whole, int64_t rows, int64_t cols, int64_t items,
                          Visit visit) {
    const Symmetry symmetry = symmetry_of(whole);
    if (symmetry == Symmetry::kNone || rows >= whole.m())
        return for_each_part(whole, rows, cols, items,
                             [&](const Gemm &part) { visit(part, Image{symmetry}); });
    for_each_part(whole, whole.m(), whole.n(), items, [&](const Gemm &group) {
        for (int64_t col = 0; col < group.n(); col += cols)
            for (int64_t row = col; row < group.m(); row += rows)
                visit(group.block(row, col, rows, cols),
                      Image{symmetry, row == col ? Matrix{} : group.d.block(col, row, cols, rows)});
    });
}

// Covers a triangle of D with panels of columns, each from or to the diagonal. Their corners reach
// into the other triangle.
template <class Visit>
void for_each_panel(const Gemm &whole, bool is_lower, int64_t least_width, Visit visit) {
    constexpr int64_t panels = 8;
    const int64_t n = whole.n();
    if (n <= least_width) return visit(whole);
    const int64_t width = round_up(ceil_div(n, panels), least_width);
    for (int64_t col = 0; col < n; col += width)
        visit(is_lower ? whole.block(col, col, n, width) : whole.block(0, col, col + width, width));
}

} // namespace blasgpu
