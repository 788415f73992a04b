#include "dispatch/solver_steps.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/problems/halves.hpp"
#include "base/problems/solver_operands.hpp"

namespace blasgpu {
namespace {

Matrix from(const Matrix &x, int64_t row, int64_t col) { return x.block(row, col, kRest, kRest); }
Matrix top_of(const Matrix &x, int64_t rows) { return x.block(0, 0, rows, kRest); }
Matrix left_of(const Matrix &x, int64_t cols) { return x.block(0, 0, kRest, cols); }

Matrix column(const Matrix &x, int64_t col) { return x.block(0, col, kRest, 1).column_major(); }

// A wide matrix has no pivots or reflectors beyond its square.
int64_t cols_factored_first(const Matrix &a) {
    return a.cols > a.rows ? a.rows : first_half(a.cols);
}

struct Steps {
    const StepRunner &run;

    int64_t info_of(SolverProblem part) const {
        int64_t info = 0;
        part.info = column_of(&info);
        run.solve(part);
        return info;
    }

    void solve_triangle(const Operand &a, const Matrix &b) const {
        run.perform({Kind::kSolve, b.type, {1}, {1}, a, {}, Operand::output(b)});
    }

    void clear(const Matrix &x) const { run.perform(clearing_of(x)); }

    bool is_all_zeros(const Matrix &x) const {
        const blasgpu_type real = is_double(x.type) ? BLASGPU_TYPE_F64 : BLASGPU_TYPE_F32;
        uint64_t sum = 0; // its bits
        for (int64_t col = 0; col < x.cols && sum == 0; ++col)
            run.perform({Kind::kAbsoluteSum,
                         x.type,
                         {1},
                         {1},
                         Operand::general(column(x, col)),
                         {},
                         Operand::output({&sum, real, 1, 1})});
        return sum == 0;
    }

    void apply_q(const Matrix &a, const Matrix &tau, const Matrix &b, bool transposed) const {
        if (!a.empty() && !b.empty()) run.solve({Task::kApplyQ, a, b, {}, tau, {}, transposed});
    }

    void swap_rows(const Matrix &x, const Matrix &pivots, bool backwards = false) const {
        const auto for_each_swap = [&](auto swap) {
            for (int64_t turn = 0; turn < pivots.rows; ++turn) {
                const int64_t row = backwards ? pivots.rows - 1 - turn : turn;
                const int64_t pivot = static_cast<const int64_t *>(pivots.data)[row];
                if (pivot >= 1 && pivot <= x.rows && pivot != row + 1) swap(row, pivot - 1);
            }
        };
        if (!x.on_host()) {
            return for_each_swap([&](int64_t i, int64_t j) {
                run.perform({Kind::kSwap,
                             x.type,
                             {1},
                             {1},
                             Operand::output(column(x.transposed(), i)),
                             {},
                             Operand::output(column(x.transposed(), j))});
            });
        }
        run.progress.output_changed = true;
        // A column at a time, unless whole rows lie together.
        const int64_t cols = x.row_major ? x.cols : 1, bytes = cols * size_of(x.type);
        const int64_t row_bytes = (x.row_major ? x.ld : 1) * size_of(x.type);
        for (int64_t col = 0; col < x.cols; col += cols) {
            char *top = static_cast<char *>(from(x, 0, col).data);
            for_each_swap([&](int64_t i, int64_t j) {
                char *row = top + i * row_bytes;
                std::swap_ranges(row, row + bytes, top + j * row_bytes);
            });
        }
    }

    int64_t factor_lu(const Matrix &a, const Matrix &pivots) const {
        const int64_t k = cols_factored_first(a);
        const Matrix upper = top_of(from(a, 0, k), k), lower = left_of(from(a, k, 0), k);
        const int64_t early = info_of({Task::kFactorLu, left_of(a, k), {}, top_of(pivots, k)});
        swap_rows(from(a, 0, k), top_of(pivots, k));
        solve_triangle(triangle_of(a.block(0, 0, k, k), true, true), upper);
        if (lower.empty()) return early;

        const Matrix rest = from(a, k, k), later_pivots = from(pivots, k, 0);
        run.perform({Kind::kProduct,
                     a.type,
                     {-1},
                     {1},
                     Operand::general(lower),
                     Operand::general(upper),
                     Operand::output(rest)});
        const int64_t late = info_of({Task::kFactorLu, rest, {}, later_pivots});
        swap_rows(lower, later_pivots);
        for (int64_t i = k; i < pivots.rows; ++i) static_cast<int64_t *>(pivots.data)[i] += k;
        return early || !late ? early : k + late;
    }

    void solve_lu(const SolverProblem &problem) const {
        const Operand l = triangle_of(problem.a, true, true), u = triangle_of(problem.a, false);
        if (!problem.transposed) swap_rows(problem.b, problem.pivots);
        solve_triangle(problem.transposed ? u.transposed() : l, problem.b);
        solve_triangle(problem.transposed ? l.transposed() : u, problem.b);
        if (problem.transposed) swap_rows(problem.b, problem.pivots, true);
    }

    int64_t invert(const Matrix &a, const Matrix &pivots) const {
        if (const int64_t info = first_zero_on_diagonal(a)) return info;
        const std::unique_ptr<char[]> room(new char[a.bytes()]);
        const Matrix factors = a.dense_at(room.get(), a.type, kHost);
        convert({a, factors});
        run.solve({Task::kFormQ, a}); // with no reflectors, which gives the identity
        run.solve({Task::kSolveLu, factors, a, pivots});
        return 0;
    }

    int64_t factor_cholesky(const Matrix &a) const {
        const int64_t k = first_half(a.cols);
        const Matrix corner = a.block(0, 0, k, k), lower = left_of(from(a, k, 0), k);
        if (const int64_t info = info_of({Task::kFactorCholesky, corner})) return info;
        solve_triangle(triangle_of(corner, true).conjugated_if(true), lower.transposed());
        Operand rest = triangle_of(from(a, k, k), true);
        rest.structure = is_complex(a.type) ? Structure::kHermitian : Structure::kSymmetric;
        rest.is_written = true;
        run.perform({Kind::kRankK, a.type, {-1}, {1}, Operand::general(lower), {}, rest});
        const int64_t late = info_of({Task::kFactorCholesky, rest.matrix});
        return late ? k + late : 0;
    }

    void solve_cholesky(const Matrix &a, const Matrix &b) const {
        solve_triangle(triangle_of(a, true), b);
        solve_triangle(triangle_of(a, true).transposed().conjugated_if(true), b);
    }

    int64_t check_and_solve_triangle(const SolverProblem &problem) const {
        SolverProblem check = problem;
        check.b = {};
        const int64_t info = problem.has_unit_diagonal ? 0
                             : problem.a.on_host()     ? first_zero_on_diagonal(problem.a)
                                                       : info_of(check);
        if (!info) solve_triangle(operands_of(problem)[kA], problem.b);
        return info;
    }

    void factor_qr(const Matrix &a, const Matrix &tau) const {
        const int64_t k = cols_factored_first(a);
        run.solve({Task::kFactorQr, left_of(a, k), {}, {}, top_of(tau, k)});
        apply_q(left_of(a, k).conjugated_if(true), top_of(tau, k), from(a, 0, k), true);
        if (k < a.rows) run.solve({Task::kFactorQr, from(a, k, k), {}, {}, from(tau, k, 0)});
    }

    void form_q(const Matrix &a, const Matrix &tau) const {
        const int64_t cols = first_half(a.cols), k = tau.empty() ? 0 : std::min(cols, tau.rows);
        run.solve({Task::kFormQ, from(a, cols, cols), {}, {}, from(tau, k, 0)});
        clear(top_of(from(a, 0, cols), cols));
        apply_q(left_of(a, k), top_of(tau, k), from(a, 0, cols), false);
        run.solve({Task::kFormQ, left_of(a, cols), {}, {}, top_of(tau, k)});
    }

    void apply_q_by_halves(const SolverProblem &problem) const {
        const Matrix &a = problem.a, &b = problem.b, &tau = problem.tau;
        if (b.cols > 1 && (b.cols >= a.cols || !a.on_host()) && (b.on_host() || a.cols == 1)) {
            const int64_t cols = first_half(b.cols);
            apply_q(a, tau, left_of(b, cols), problem.transposed);
            return apply_q(a, tau, from(b, 0, cols), problem.transposed);
        }
        const int64_t k = first_half(a.cols);
        if (problem.transposed) apply_q(left_of(a, k), top_of(tau, k), b, true);
        apply_q(from(a, k, k), from(tau, k, 0), from(b, k, 0), problem.transposed);
        if (!problem.transposed) apply_q(left_of(a, k), top_of(tau, k), b, false);
    }

    int64_t solve_least_squares(const SolverProblem &problem) const {
        const Matrix &a = problem.a, &b = problem.b;
        const int64_t n = a.cols;
        std::vector<char> room(n * size_of(a.type));
        const Matrix tau{room.data(), a.type, n, 1, n}, adjoint = a.conjugated_if(true);
        run.solve({Task::kFactorQr, a.as_stored(), {}, {}, tau});
        if (!problem.transposed) apply_q(adjoint, tau, b, true);
        const Matrix r = problem.transposed ? top_of(a, n).transposed() : top_of(a, n);
        SolverProblem triangle{Task::kSolveTriangle, r, top_of(b, n)};
        triangle.is_lower = problem.transposed;
        const int64_t info = info_of(triangle);
        if (info == 1 && is_all_zeros(a)) return clear(b), 0; // as LAPACK answers
        if (info || !problem.transposed) return info;
        clear(from(b, n, 0));
        apply_q(adjoint, tau, b, false);
        return 0;
    }

    int64_t factor_and_solve(SolverProblem problem, Task factoring, Task solving) const {
        const int64_t info = info_of({factoring, problem.a.as_stored(), {}, problem.pivots});
        problem.task = solving, problem.info = {};
        if (!info && !problem.b.empty()) run.solve(problem);
        return info;
    }
};

} // namespace

int64_t solve_in_steps(const SolverProblem &problem, const StepRunner &runner) {
    const Steps steps{runner};
    const Matrix as_stored = problem.a.as_stored();
    switch (problem.task) {
    case Task::kFactorLu: return steps.factor_lu(as_stored, problem.pivots);
    case Task::kSolveLu: return steps.solve_lu(problem), 0;
    case Task::kFactorAndSolveLu:
        return steps.factor_and_solve(problem, Task::kFactorLu, Task::kSolveLu);
    case Task::kInvert: return steps.invert(as_stored, problem.pivots);
    case Task::kFactorCholesky: return steps.factor_cholesky(as_stored);
    case Task::kSolveCholesky: return steps.solve_cholesky(problem.a, problem.b), 0;
    case Task::kFactorAndSolveCholesky:
        return steps.factor_and_solve(problem, Task::kFactorCholesky, Task::kSolveCholesky);
    case Task::kSolveTriangle: return steps.check_and_solve_triangle(problem);
    case Task::kFactorQr: return steps.factor_qr(as_stored, problem.tau), 0;
    case Task::kFormQ: return steps.form_q(as_stored, problem.tau), 0;
    case Task::kApplyQ: return steps.apply_q_by_halves(problem), 0;
    default: return steps.solve_least_squares(problem);
    }
}

} // namespace blasgpu
