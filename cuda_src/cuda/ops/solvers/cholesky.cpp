#include "cuda/ops/solvers/cholesky.hpp"

#include "cuda/kernels/routines.hpp"
#include "cuda/kernels/solvers/launches.hpp"
#include "cuda/ops/level3.hpp"
#include "cuda/ops/solvers/steps.hpp"

namespace blasgpu::cuda {
namespace {

constexpr int64_t kMostPanelColumns = 1024;

// Each step takes a lower trapezoid, whose corner is element `first` of the whole diagonal.
struct Cholesky {
    Pass &pass;
    const Matrix &info;

    // With `is_copy`, what lies above the diagonal may be overwritten.
    void factor(const Matrix &a, int64_t first, bool is_copy) const {
        if (a.cols <= most_block_order(size_of(a.type))) return factor_block(a, first);
        if (!is_copy && is_panel(a)) return factor_in_copy(a, first);
        const int64_t half = first_half(a.cols);
        factor(a.block(0, 0, kRest, half), first, is_copy);

        const Matrix l = a.block(half, 0, kRest, half), rest = a.block(half, half, kRest, kRest);
        const Matrix beside = l.block(0, 0, rest.cols, kRest);
        const int64_t masked = is_copy ? 0 : rest.cols;
        if (masked) subtract_square(beside, rest.block(0, 0, masked, masked));
        subtract_product(pass, l.block(masked, 0, kRest, kRest), adjoint(beside),
                         rest.block(masked, 0, kRest, kRest));
        factor(rest, first + half, is_copy);
    }

private:
    void factor_block(const Matrix &a, int64_t first) const {
        const Matrix top = a.block(0, 0, a.cols, a.cols);
        queue_cholesky_block(pass, top, info, first);
        // below = below top^-H, as its transpose
        const Operand below = Operand::output(a.block(a.cols, 0, kRest, kRest).transposed());
        if (below.empty()) return;
        queue_block_solve(
            pass, {Kind::kSolve, a.type, {1}, {1}, lower(top.conjugated_if(true)), {}, below},
            a.count == 1);
    }

    // Sparing the upper triangle costs three more launches for each update, and a batch cannot do
    // it at all. So narrow trapezoids are factored in a copy.
    bool is_panel(const Matrix &a) const {
        return a.count > 1 ||
               a.cols <= std::min(kMostPanelColumns, columns_that_fit(pass, a, a.rows, 0.6));
    }

    void factor_in_copy(const Matrix &a, int64_t first) const {
        pass.in_scope([&] {
            const Matrix panel = take_matrix(pass, a, a.rows, a.cols);
            copy(pass, lower(a), Operand::general(panel));
            factor(panel, first, true);
            copy(pass, Operand::general(panel), lower(a));
        });
    }

    void subtract_square(const Matrix &l, const Matrix &from) const {
        Operand c = lower(from);
        c.structure = is_complex(l.type) ? Structure::kHermitian : Structure::kSymmetric;
        c.is_written = true;
        queue_rank_k(pass, {Kind::kRankK, l.type, {-1}, {1}, Operand::general(l), {}, c});
    }
};

} // namespace

void factor_cholesky(Pass &pass, const Matrix &a, const Matrix &info) {
    const bool is_copied = a.cols > most_block_order(size_of(a.type));
    const int64_t step =
        is_copied ? std::max<int64_t>(1, pass.room() / 4 * 3 / (a.bytes() / a.count)) : a.count;
    // The norm of a row of L is the root of A's diagonal, by which Cholesky's error is bounded
    // anyway.
    pass.tolerance = Tolerance::kNormwise;
    for (int64_t item = 0; item < a.count; item += step)
        Cholesky{pass, info.items(item, step)}.factor(a.items(item, step), 0, false);
    pass.tolerance = Tolerance::kUsual;
}

void solve_cholesky(Pass &pass, const Matrix &a, const Matrix &b) {
    solve_left(pass, lower(a), b);
    solve_left(pass, upper(adjoint(a)), b);
}

} // namespace blasgpu::cuda
