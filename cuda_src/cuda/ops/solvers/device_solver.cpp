#include "cuda/ops/solvers/device_solver.hpp"

#include "base/error.hpp"
#include "cuda/kernels/solvers/launches.hpp"
#include "cuda/ops/solvers/cholesky.hpp"
#include "cuda/ops/solvers/lu.hpp"
#include "cuda/ops/solvers/qr.hpp"
#include "cuda/ops/solvers/steps.hpp"

namespace blasgpu::cuda {
namespace {

Matrix as_stored(const Matrix &a) { return conjugate_if(a.conjugated, a); }

// Only the device knows `info`. So the solve runs anyway, and b is put back if it should not have.
template <class Solve>
void unless_failed(Pass &pass, const SolverProblem &problem, Solve solve) {
    const Matrix &b = problem.b;
    if (b.empty()) return;
    const int64_t step = std::min(columns_that_fit(pass, b, b.rows, 0.5), b.cols);
    const Matrix spare = take_matrix(pass, b, b.rows, step);
    for (int64_t col = 0; col < b.cols; col += step) {
        const Matrix part = b.block(0, col, kRest, step);
        const Matrix saved = spare.block(0, 0, kRest, part.cols);
        copy(pass, Operand::general(part), Operand::general(saved));
        solve(part);
        queue_restore_if_failed(pass, saved, part, problem.info);
    }
}

void solve_least_squares(Pass &pass, const SolverProblem &problem) {
    const Matrix &a = problem.a, &b = problem.b;
    const Matrix tau = take_matrix(pass, a, a.cols, 1), r = a.block(0, 0, a.cols, a.cols);
    factor_qr(pass, as_stored(a), tau);
    queue_find_zero_on_diagonal(pass, r, problem.info);
    const Matrix top = b.block(0, 0, a.cols, kRest);
    if (problem.transposed) {
        solve_left(pass, lower(r.transposed()), top);
        clear(pass, Operand::general(b.block(a.cols, 0, kRest, kRest)));
        apply_q(pass, conjugate_if(true, a), tau, false, b);
    } else {
        apply_q(pass, a, tau, true, b);
        solve_left(pass, upper(r), top);
    }
    queue_clear_if_no_rank(pass, r, b, problem.info); // as LAPACK answers for a matrix of zeros
}

// Its kernel takes the right-hand sides one after the other, so many of them need many items.
bool is_small(const SolverProblem &problem) {
    const Matrix &a = problem.a, &b = problem.b;
    return problem.task < Task::kSolveTriangle && a.rows == a.cols && a.rows <= kMostSmallOrder &&
           (b.empty() || b.cols <= 16 || b.count >= 1024);
}

void queue_blocked(Pass &pass, const SolverProblem &problem) {
    const Matrix &a = problem.a, &b = problem.b, &info = problem.info;
    const auto by_lu = [&](const Matrix &x) {
        solve_lu(pass, a, problem.pivots, problem.transposed, x);
    };
    const auto by_cholesky = [&](const Matrix &x) { solve_cholesky(pass, a, x); };
    switch (problem.task) {
    case Task::kFactorLu:
    case Task::kFactorAndSolveLu:
        factor_lu(pass, as_stored(a), problem.pivots, info);
        return unless_failed(pass, problem, by_lu);
    case Task::kSolveLu: return by_lu(b);
    case Task::kInvert:
        queue_find_zero_on_diagonal(pass, a, info);
        return invert_lu(pass, a, problem.pivots);
    case Task::kFactorCholesky:
    case Task::kFactorAndSolveCholesky:
        factor_cholesky(pass, as_stored(a), info);
        return unless_failed(pass, problem, by_cholesky);
    case Task::kSolveCholesky: return by_cholesky(b);
    case Task::kSolveTriangle: {
        const bool is_unit = problem.has_unit_diagonal;
        queue_find_zero_on_diagonal(pass, is_unit ? a.block(0, 0, 0, 0) : a, info);
        return unless_failed(pass, problem, [&](const Matrix &x) {
            solve_left(pass, problem.is_lower ? lower(a, is_unit) : upper(a, is_unit), x);
        });
    }
    case Task::kFactorQr: return factor_qr(pass, as_stored(a), problem.tau);
    case Task::kFormQ: return form_q(pass, a, problem.tau);
    case Task::kApplyQ:
        return apply_q(pass, conjugate_if(problem.transposed, a), problem.tau, problem.transposed,
                       b);
    case Task::kLeastSquares: return solve_least_squares(pass, problem);
    }
}

void walk(Pass &pass, const SolverProblem &problem) {
    if (is_small(problem)) return queue_small_problem(pass, problem);
    const int64_t count = std::max(problem.a.count, problem.b.count);
    const int64_t step = problem.a.rows > kMostRowsInBatch ? 1 : count;
    for (int64_t item = 0; item < count; item += step) {
        SolverProblem part = problem;
        for (Matrix *x : {&part.a, &part.b, &part.pivots, &part.info}) *x = x->items(item, step);
        pass.in_scope([&] { queue_blocked(pass, part); });
    }
}

// Returns the room that the algorithms may plan with, and reserves what they then take of it.
int64_t reserve(Queue &queue, const SolverProblem &problem, const Settings &settings,
                Outcome &outcome) {
    constexpr int64_t ample_for_small = 3 << 20, least = 1 << 10;
    const int64_t wanted =
        std::max(std::max(problem.a.bytes(), problem.b.bytes()) / 8 * 7, ample_for_small);
    for (auto room = int64_t(std::min<size_t>(wanted, settings.memory_limit));; room /= 4) {
        Outcome unused;
        Pass rehearsal = Pass::rehearsal(queue, settings, unused);
        rehearsal.keep_within(room);
        walk(rehearsal, problem);
        try {
            queue.workspace.reserve(rehearsal.workspace_bytes(), settings.memory_limit);
            return room;
        } catch (const Error &error) {
            if (error.status != BLASGPU_ERROR_OUT_OF_MEMORY || room < least) throw;
            outcome.short_of_memory |= rehearsal.workspace_bytes() <= settings.memory_limit;
        }
    }
}

} // namespace

void queue_solver(Queue &queue, const SolverProblem &problem, const Settings &settings,
                  Progress &progress, Outcome &outcome) {
    constexpr int64_t most_rows = 1 << 30; // the kernels count them in 32 bits
    if (problem.a.rows > most_rows)
        fail(BLASGPU_ERROR_NOT_SUPPORTED, "the matrix has ", problem.a.rows,
             " rows, but a solver on the GPU takes at most ", most_rows);
    const int64_t room = reserve(queue, problem, settings, outcome);
    Outcome of_steps;
    Pass pass(queue, settings, of_steps, queue.workspace.begin_use());
    pass.keep_within(room);
    progress.output_changed = true;
    walk(pass, problem);
    queue.workspace.end_use();
    outcome.method = is_small(problem) ? "small" : "blocked";
}

} // namespace blasgpu::cuda
