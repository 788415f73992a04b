#include "base/problems/operation.hpp"

#include <utility>

namespace blasgpu {

bool Operation::overwrites(const Operand &input) const {
    if (input.empty() || input.is_written || makes_rotation(kind) || is_reduction(kind))
        return false;
    // OpenBLAS may write a real part before it has read the input for the imaginary one.
    const bool goes_by_element =
        kind == Kind::kCopy || (kind == Kind::kAdd && !(is_complex(type) && input.on_host()));
    if (goes_by_element && input.matrix.step != 0 && same_elements(input.matrix, c.matrix))
        return false;
    return may_overlap(input, c) || (a.is_written && may_overlap(input, a));
}

Operation Operation::second_term() const {
    Operation term = *this;
    std::swap(term.a, term.b);
    if (c.is_hermitian()) term.alpha = alpha.conjugate();
    term.beta = {1};
    term.c.is_read = true;
    return term;
}

bool Operation::is_gemm() const { return kind == Kind::kProduct && a.is_general(); }

Gemm Operation::as_gemm() const {
    const Matrix right = (kind == Kind::kProduct ? b : second_factor()).matrix;
    const Gemm gemm{alpha, beta, a.matrix, right, beta.is(0) ? Matrix{} : c.matrix, c.matrix, type};
    return gemm.with_column_major_output();
}

GemmShape Operation::like_product() const {
    const int64_t depth = a.cols(), half = (depth + 1) / 2;
    switch (kind) {
    case Kind::kProduct:
    case Kind::kRank2K: return {c.rows(), c.cols(), depth};
    case Kind::kRankK:
    case Kind::kTriangularProduct:
    case Kind::kSolve: return {c.rows(), c.cols(), half};
    default: return {c.rows(), c.cols(), 0};
    }
}

bool can_fuse(const Operation &update, const Operation &reduction) {
    const Operand &y = update.c, &z = reduction.a;
    const auto is_unusable = [&](const Operand &x) {
        return x.on_host() || x.matrix.address() % size_of(update.type) != 0;
    };
    if (y.empty() || y.matrix.step == 0 || update.kind == Kind::kRescale) return false;
    return !update.any_operand(is_unusable) && !is_unusable(z) && !update.overwrites(update.a) &&
           !update.overwrites(update.b) &&
           (same_elements(z.matrix, y.matrix) || !may_overlap(z, y));
}

} // namespace blasgpu
