#include "base/problems/halves.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace blasgpu {
namespace {

using Parts = std::vector<Operation>;

struct Range {
    int64_t first, count;
};

std::array<Range, 2> cut(int64_t length) {
    const int64_t half = first_half(length);
    return {{{0, half}, {half, length - half}}};
}

Operand block(const Operand &x, Range rows, Range cols) {
    return x.block(rows.first, cols.first, rows.count, cols.count);
}
Operand rows_of(const Operand &x, Range rows) { return block(x, rows, {0, x.cols()}); }
Operand cols_of(const Operand &x, Range cols) { return block(x, {0, x.rows()}, cols); }

// One part for each half of a length, made from a copy of the whole.
template <class Narrow>
Parts in_two(const Operation &whole, int64_t length, Narrow narrow) {
    if (length < 2) return {};
    Parts parts(2, whole);
    for (const int half : {0, 1}) narrow(parts[half], cut(length)[half]);
    return parts;
}

// For a part that adds to what an earlier one has written.
void accumulate(Operation &part) {
    part.beta = {1};
    part.c.is_read = true;
}

// Drops what lies outside a band, so that its parts cost no more than the whole.
Operation trimmed(Operation product) {
    Operand &a = product.a;
    const auto reached = [](int64_t length, int64_t others, int64_t back, int64_t forth) {
        const int64_t first = std::clamp<int64_t>(-back, 0, length - 1);
        return Range{first, std::clamp(others + forth, first + 1, length) - first};
    };
    const Range cols = reached(a.cols(), a.rows(), a.below, a.above);
    a = cols_of(a, cols), product.b = rows_of(product.b, cols);
    if (!product.beta.is(1)) return product;
    const Range rows = reached(a.rows(), a.cols(), a.above, a.below);
    a = rows_of(a, rows), product.c = rows_of(product.c, rows);
    return product;
}

// c = alpha a b + beta c, in the level of the whole.
Operation update(const Operation &whole, Scalar alpha, const Operand &a, Operand b, Scalar beta,
                 Operand c) {
    b.is_read = c.is_read = true, b.is_written = false;
    const Kind kind = is_level_3(whole.kind) ? Kind::kProduct : Kind::kMatrixVector;
    return trimmed({kind, whole.type, alpha, beta, a, b, c});
}

Operation on_diagonal(Operation whole, Range range) {
    whole.a = block(whole.a, range, range);
    whole.b = rows_of(whole.b, range), whole.c = rows_of(whole.c, range);
    return whole;
}

// The rows and columns of the block beside the diagonal that a triangle stores.
std::array<Range, 2> stored_block(const Operand &triangle) {
    const auto [top, bottom] = cut(triangle.rows());
    return {triangle.is_lower() ? bottom : top, triangle.is_lower() ? top : bottom};
}

Parts by_columns(const Operation &whole) {
    return in_two(whole, whole.c.cols(), [](Operation &part, Range cols) {
        Operand &input = part.kind == Kind::kMatrixCopy ? part.a : part.b;
        input = cols_of(input, cols), part.c = cols_of(part.c, cols);
    });
}

Parts by_elements(const Operation &whole) {
    const bool reduces = is_reduction(whole.kind);
    return in_two(whole, (reduces ? whole.a : whole.c).rows(), [&](Operation &part, Range rows) {
        part.a = rows_of(part.a, rows);
        Operand &other = reduces ? part.b : part.c;
        other = rows_of(other, rows);
        part.first_index += rows.first;
    });
}

// A general block is cut across its longer side. But in a band or a packed matrix, only fewer runs
// take less memory.
bool is_cut_by_rows(const Operand &x) {
    const bool outweighs_vectors = x.memory().elements() > 2 * std::max(x.rows(), x.cols());
    if (x.storage != Storage::kDense && x.matrix.run_count() > 1 && outweighs_vectors)
        return x.matrix.row_major;
    return x.rows() >= x.cols();
}

Parts of_general_product(const Operation &whole) {
    const bool by_rows = is_cut_by_rows(whole.a);
    return in_two(whole, by_rows ? whole.a.rows() : whole.a.cols(),
                  [&](Operation &part, Range half) {
                      if (by_rows)
                          part.a = rows_of(part.a, half), part.c = rows_of(part.c, half);
                      else
                          part.a = cols_of(part.a, half), part.b = rows_of(part.b, half);
                      if (!by_rows && half.first > 0) accumulate(part);
                      part = trimmed(part);
                  });
}

Parts of_mirrored_product(const Operation &whole) {
    const auto [rows, cols] = stored_block(whole.a);
    const auto add = [&](const Operand &a, Range from, Range to) {
        return update(whole, whole.alpha, a, rows_of(whole.b, from), {1}, rows_of(whole.c, to));
    };
    const Operand stored = block(whole.a, rows, cols);
    return {on_diagonal(whole, cols), on_diagonal(whole, rows), add(stored, cols, rows),
            add(stored.transposed().conjugated_if(whole.a.is_hermitian()), rows, cols)};
}

// The first term of a rank update, for a block beside the diagonal.
Operation rank_block(const Operation &whole, Range rows, Range cols) {
    Operation part = whole;
    part.kind = Kind::kRank1;
    part.a = rows_of(whole.a, rows);
    part.b = rows_of(whole.second_factor().transposed(), cols);
    part.c = block(whole.c, rows, cols);
    if (is_level_3(whole.kind)) part.kind = Kind::kProduct, part.b = part.b.transposed();
    return part;
}

Parts of_rank_update(const Operation &whole) {
    const Operand &c = whole.c;
    if (c.is_general())
        return is_cut_by_rows(c) ? by_elements(whole)
                                 : in_two(whole, c.cols(), [](Operation &part, Range cols) {
                                       part.b = rows_of(part.b, cols);
                                       part.c = cols_of(part.c, cols);
                                   });
    if (whole.a.cols() > c.rows())
        return in_two(whole, whole.a.cols(), [](Operation &part, Range depth) {
            part.a = cols_of(part.a, depth), part.b = cols_of(part.b, depth);
            if (depth.first > 0) accumulate(part);
        });

    Parts parts = in_two(whole, c.rows(), [](Operation &part, Range range) {
        part.a = rows_of(part.a, range), part.b = rows_of(part.b, range);
        part.c = block(part.c, range, range);
    });
    if (parts.empty()) return parts;
    const auto [rows, cols] = stored_block(c);
    parts.push_back(rank_block(whole, rows, cols));
    if (whole.kind == Kind::kRank2 || whole.kind == Kind::kRank2K)
        parts.push_back(rank_block(whole.second_term(), rows, cols));
    return parts;
}

Parts of_rescaling(const Operation &whole) {
    const Operand &c = whole.c;
    if (c.is_general()) return c.cols() > c.rows() ? by_columns(whole) : by_elements(whole);
    Parts parts = in_two(whole, c.rows(), [](Operation &part, Range range) {
        part.c = block(part.c, range, range);
    });
    if (parts.empty()) return parts;
    const auto [rows, cols] = stored_block(c);
    parts.emplace_back(whole).c = block(c, rows, cols);
    return parts;
}

// If alpha turns out to be 0, a NaN that the solve took from a must not remain.
Parts with_alpha_last(Operation solve) {
    const Operation rescale{Kind::kRescale, solve.type, {1}, solve.alpha, {}, {}, solve.c};
    solve.alpha = {1};
    return {solve, rescale};
}

} // namespace

int64_t first_half(int64_t length) {
    constexpr int64_t tile = 128;
    return round_up(ceil_div(length, 2), length > tile ? tile : 1);
}

Parts halves_of_triangle(const Operation &whole) {
    // The rows `late` depend on the rows `early`.
    const auto [late, early] = stored_block(whole.a);
    const auto join = [&, late = late, early = early](Scalar alpha, Scalar beta) {
        return update(whole, alpha, block(whole.a, late, early), rows_of(whole.c, early), beta,
                      rows_of(whole.c, late));
    };
    if (whole.kind == Kind::kTriangularVector || whole.kind == Kind::kTriangularProduct)
        return {on_diagonal(whole, late), join(whole.alpha, {1}), on_diagonal(whole, early)};
    Parts parts{on_diagonal(whole, early), join({-1}, whole.alpha), on_diagonal(whole, late)};
    parts.back().alpha = {1};
    return parts;
}

Parts halves(const Operation &whole) {
    const bool is_wide = whole.c.cols() >= whole.c.rows();
    switch (whole.kind) {
    case Kind::kMakeRotation:
    case Kind::kMakeScaledRotation: return {};
    case Kind::kMatrixVector:
    case Kind::kProduct:
        if (is_wide && whole.c.cols() >= whole.a.cols()) return by_columns(whole);
        return whole.a.is_general() ? of_general_product(whole) : of_mirrored_product(whole);
    case Kind::kTriangularVector:
    case Kind::kSolveVector:
    case Kind::kTriangularProduct:
    case Kind::kSolve:
        if (whole.kind == Kind::kSolve && whole.alpha.on_device) return with_alpha_last(whole);
        return is_wide ? by_columns(whole) : halves_of_triangle(whole);
    case Kind::kRank1:
    case Kind::kRank2:
    case Kind::kRankK:
    case Kind::kRank2K: return of_rank_update(whole);
    case Kind::kRescale: return of_rescaling(whole);
    case Kind::kMatrixCopy: return is_wide ? by_columns(whole) : by_elements(whole);
    default: return by_elements(whole);
    }
}

} // namespace blasgpu
