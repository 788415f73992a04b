#include "cuda/ops/solvers/device_solver.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/problems/solver_operands.hpp"
#include "cuda/kernels/blas/copy.hpp"
#include "cuda/kernels/solvers/launches.hpp"
#include "cuda/ops/solvers/cholesky.hpp"
#include "cuda/ops/solvers/lu.hpp"
#include "cuda/ops/solvers/qr.hpp"
#include "cuda/ops/solvers/steps.hpp"

namespace blasgpu::cuda {
namespace {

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
    factor_qr(pass, a.as_stored(), tau);
    queue_find_zero_on_diagonal(pass, r, problem.info);
    const Matrix top = b.block(0, 0, a.cols, kRest);
    if (problem.transposed) {
        solve_left(pass, lower(r.transposed()), top);
        clear(pass, Operand::general(b.block(a.cols, 0, kRest, kRest)));
        apply_q(pass, a.conjugated_if(true), tau, false, b);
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
    case Task::kSolveGeneral: // which has been given a copy of a, and pivots
        factor_lu(pass, a.as_stored(), problem.pivots, info);
        return unless_failed(pass, problem, by_lu);
    case Task::kSolveLu: return by_lu(b);
    case Task::kInvert:
        queue_find_zero_on_diagonal(pass, a, info);
        return invert_lu(pass, a, problem.pivots);
    case Task::kFactorCholesky:
    case Task::kFactorAndSolveCholesky:
        factor_cholesky(pass, a.as_stored(), info);
        return unless_failed(pass, problem, by_cholesky);
    case Task::kSolveCholesky: return by_cholesky(b);
    case Task::kSolveTriangle: {
        const bool is_unit = problem.has_unit_diagonal;
        queue_find_zero_on_diagonal(pass, is_unit ? a.block(0, 0, 0, 0) : a, info);
        return unless_failed(pass, problem, [&](const Matrix &x) {
            solve_left(pass, triangle_of(a, problem.is_lower, is_unit), x);
        });
    }
    case Task::kFactorQr: return factor_qr(pass, a.as_stored(), problem.tau);
    case Task::kFormQ: return form_q(pass, a, problem.tau);
    case Task::kApplyQ:
        return apply_q(pass, a.conjugated_if(problem.transposed), problem.tau, problem.transposed,
                       b);
    case Task::kLeastSquares: return solve_least_squares(pass, problem);
    }
}

void walk(Pass &pass, const SolverProblem &problem) {
    const int64_t count = item_count(problem);
    const int64_t step = problem.a.rows > kMostRowsInBatch ? 1 : count;
    for (int64_t item = 0; item < count; item += step)
        pass.in_scope([&] { queue_blocked(pass, items_of(problem, item, step)); });
}

// The copies of a batch take half of the room. That of a single matrix comes on top of it.
void walk_on_copies_of_a(Pass &pass, const SolverProblem &problem) {
    const int64_t count = item_count(problem), n = problem.a.rows, room = pass.room();
    const int64_t each = n * (n * size_of(problem.a.type) + int64_t(sizeof(int64_t)));
    Matrix like = problem.a;
    like.count = std::clamp<int64_t>(room / 2 / each, 1, count);
    const Matrix factors = take_matrix(pass, like, n, n);
    const Matrix pivots = take_matrix(pass, problem.info.items(0, like.count), n, 1);
    if (like.count == 1) pass.keep_within(int64_t(pass.workspace_bytes()) + room);
    for (int64_t item = 0; item < count; item += like.count) {
        SolverProblem part = items_of(problem, item, like.count);
        const Matrix given = std::exchange(part.a, factors.items(0, part.info.count));
        part.pivots = pivots.items(0, part.info.count);
        copy(pass, Operand::general(given), Operand::general(part.a));
        walk(pass, part);
    }
}

// The stored elements, as they are.
void copy_stored(Pass &pass, Operand from, const Matrix &to) {
    if (to.type == BLASGPU_TYPE_I64) {
        if (!pass.is_rehearsal) queue_copy(pass.queue.stream(), {from.matrix, to});
        return;
    }
    Operand target = from;
    target.matrix = to, from.matrix.conjugated = false;
    copy(pass, from, target);
}

// The kernels work on copies of misaligned complex arrays, and of an input or the output that it
// overlaps. The pivots are left out, since a copy of the other one serves as well.
void walk_on_usable_operands(Pass &pass, const SolverProblem &given, int64_t room) {
    SolverProblem usable = given;
    const SolverOperands originals = operands_of(given);
    const auto matrices = matrices_of(usable);
    for (const size_t i : {kA, kB, kTau, kInfo}) {
        const Operand &x = originals[i];
        const auto clashes = [&](const Operand &y) {
            return x.is_written != y.is_written && share_bytes(x.matrix, y.matrix);
        };
        const SolverOperands present = operands_of(usable);
        const bool is_aligned = x.matrix.address() % size_of(x.matrix.type) == 0;
        if (x.empty() || (is_aligned && std::none_of(present.begin(), present.end(), clashes)))
            continue;
        *matrices[i] =
            x.matrix.dense_at(pass.take(x.matrix.bytes()), x.matrix.type, x.matrix.device);
        if (x.is_read) copy_stored(pass, x, *matrices[i]);
    }
    pass.keep_within(int64_t(pass.workspace_bytes()) + room);
    if (is_small(usable))
        queue_small_problem(pass, usable);
    else if (usable.task == Task::kSolveGeneral)
        walk_on_copies_of_a(pass, usable);
    else
        walk(pass, usable);
    const SolverOperands used = operands_of(usable);
    for (size_t i = 0; i < kSolverOperands; ++i)
        if (used[i].is_written && used[i].matrix.data != originals[i].matrix.data)
            copy_stored(pass, used[i], originals[i].matrix);
}

} // namespace

char *SolverKernels::reserve(const SolverProblem &problem, size_t bytes) {
    constexpr int64_t most_rows = 1 << 30; // the kernels count them in 32 bits
    if (problem.a.rows > most_rows)
        fail(BLASGPU_ERROR_NOT_SUPPORTED, "the matrix has ", problem.a.rows,
             " rows, but a solver on the GPU takes at most ", most_rows);
    constexpr int64_t ample_for_small = 3 << 20;
    const int64_t wanted =
        std::max(std::max(problem.a.bytes(), problem.b.bytes()) / 8 * 7, ample_for_small);
    // With less room than this, host operands are better cut than worked on in slivers.
    const size_t spare = bytes / 32, limit = settings_.memory_limit;
    const int64_t least = std::max<int64_t>(spare, 1 << 10);
    if (bytes + spare > limit) queue_.workspace.reserve(bytes + spare, limit); // which says so
    for (room_ = int64_t(std::min<size_t>(wanted, limit - bytes));; room_ /= 4) {
        Outcome unused;
        Pass rehearsal = Pass::rehearsal(queue_, settings_, unused);
        walk_on_usable_operands(rehearsal, problem, room_);
        const size_t needed = bytes + rehearsal.workspace_bytes();
        try {
            queue_.workspace.reserve(needed, limit);
            return queue_.workspace.begin_use();
        } catch (const Error &error) {
            if (error.status != BLASGPU_ERROR_OUT_OF_MEMORY || room_ < least) throw;
            outcome_.short_of_memory |= needed <= limit;
        }
    }
}

void SolverKernels::launch(const SolverProblem &problem, char *scratch, Crossing *crossing) {
    Outcome of_steps;
    Pass pass(queue_, settings_, of_steps, scratch);
    pass.crossing = crossing;
    walk_on_usable_operands(pass, problem, room_);
    outcome_.method = is_small(problem) ? "small" : "blocked";
}

void SolverKernels::launch_in_workspace(const SolverProblem &problem, Progress &progress) {
    char *scratch = reserve(problem, 0);
    progress.output_changed = true;
    launch(problem, scratch, nullptr);
    queue_.workspace.end_use();
}

} // namespace blasgpu::cuda
