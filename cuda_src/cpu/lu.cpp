// OpenBLAS's getrf does not serve as it is. With threads it takes megabytes of stack, it skips or
// overflows on a subnormal pivot, and it picks other pivots than the reference beside a NaN. So we
// halve the columns down to panels that it factors on one thread, in a copy. The rare panel that
// comes out with such values is done again by a plain loop.
#include "cpu/lu.hpp"

#include "base/problems/solver_operands.hpp"
#include "cpu/loops.hpp"
#include "cpu/lu_loops.hpp"
#include "cpu/matrix_copy.hpp"
#include "cpu/triangles.hpp"

namespace blasgpu::cpu {
namespace {

// getrf starts no threads for fewer elements, and getf2 never does.
constexpr int64_t kLeastThreadedElements = 10000, kMostPanelColumns = 16;

Operand unit_lower(const Matrix &a) { return triangle_of(a, true, /*has_unit_diagonal=*/true); }
Operand upper(const Matrix &a) { return triangle_of(a, /*is_lower=*/false); }

class Factoriser {
public:
    Factoriser(const Lapack &lapack, const Matrix &a) : lapack_(lapack) {
        const int64_t most = std::max(kLeastThreadedElements, a.rows * kMostPanelColumns);
        panel_.reset(new char[std::min(a.elements(), most) * size_of(a.type)]);
    }

    // For no more columns than rows.
    int64_t factor(const Matrix &a, int64_t *pivots) const {
        const int64_t m = a.rows, n = a.cols;
        if (m * n < kLeastThreadedElements || n <= kMostPanelColumns)
            return factor_panel(a, pivots);

        const int64_t half = (n / 2 + 15) / 16 * 16;
        const Matrix left = a.block(0, 0, m, half), right = a.block(0, half, m, n);
        const int64_t info = factor(left, pivots);
        update(left, pivots, right);
        const int64_t later = factor(right.block(half, 0, m, n), pivots + half);
        for (int64_t j = half; j < n; ++j) pivots[j] += half;
        swap_rows(left, pivots, half, n);
        return info == 0 && later > 0 ? half + later : info;
    }

    // Brings the columns on the right up to date with the factors on their left.
    void update(const Matrix &left, const int64_t *pivots, const Matrix &right) const {
        const int64_t k = left.cols, m = left.rows, n = right.cols;
        const Matrix top = right.block(0, 0, k, n);
        swap_rows(right, pivots, 0, k);
        solve_triangle(lapack_.library, unit_lower(left.block(0, 0, k, k)), top);
        if (m == k) return;
        const Matrix below = left.block(k, 0, m, k), rest = right.block(k, 0, m, n);
        if (rest.row_major)
            lapack_.library.gemm({-1}, top.transposed(), below.transposed(), {1},
                                 rest.transposed());
        else
            lapack_.library.gemm({-1}, below, top, {1}, rest);
    }

private:
    int64_t factor_panel(const Matrix &a, int64_t *pivots) const {
        return try_openblas(a, pivots) ? 0 : factor_by_loop(a, pivots);
    }

    bool try_openblas(const Matrix &a, int64_t *pivots) const {
        const Matrix copy{panel_.get(), a.type, a.rows, a.cols, a.rows};
        copy_matrix(a, copy);
        const bool is_small = a.elements() < kLeastThreadedElements;
        lapack_.call(is_small ? LapackRoutine::kGetrf : LapackRoutine::kGetf2, a.rows, a.cols,
                     copy.data, copy.ld, pivots);
        if (!has_normal_diagonal(upper(copy.block(0, 0, a.cols, a.cols))) ||
            !is_finite(Operand::general(copy)))
            return false;
        for (int64_t j = a.cols; j-- > 0;) pivots[j] = lapack_.integer_at(pivots, j);
        copy_matrix(copy, a);
        return true;
    }

    const Lapack &lapack_;
    std::unique_ptr<char[]> panel_;
};

} // namespace

int64_t factor_lu(const Lapack &lapack, const Matrix &a, int64_t *pivots) {
    const Matrix tall = a.block(0, 0, a.rows, a.rows);
    const Factoriser factoriser(lapack, tall);
    const int64_t info = factoriser.factor(tall, pivots);
    if (a.cols > a.rows) factoriser.update(tall, pivots, a.block(0, a.rows, a.rows, a.cols));
    return info;
}

void solve_lu(const OpenBlas &library, const Matrix &a, const int64_t *pivots, bool transposed,
              const Matrix &b) {
    if (!transposed) swap_rows(b, pivots, 0, a.rows);
    solve_triangle(library, transposed ? upper(a).transposed() : unit_lower(a), b);
    solve_triangle(library, transposed ? unit_lower(a).transposed() : upper(a), b);
    if (transposed) swap_rows(b, pivots, 0, a.rows, Order::kBackward);
}

} // namespace blasgpu::cpu
