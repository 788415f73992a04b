#include "dispatch/gpu_solver.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/problems/halves.hpp"
#include "base/problems/solver_operands.hpp"
#include "dispatch/gpu_call.hpp"
#include "dispatch/solver_steps.hpp"

namespace blasgpu {
namespace {

// Level 3 can be cut until its three operands and their scratch memory take less.
constexpr int64_t kLeastRoom = 8 * kLeastPartBytes;
// Narrower panels would cross the link so often that the CPU is faster.
constexpr int64_t kLeastColsBesideCpu = 256;

// The parts that need the most memory once `whole` is cut into panels of `cols`. They have no data.
std::vector<SolverProblem> narrowest_parts(const SolverProblem &whole, int64_t cols,
                                           int64_t level_3_bytes) {
    const Matrix &a = whole.a;
    const auto shaped = [&](int64_t rows, int64_t width) {
        return Matrix{nullptr, a.type, rows, width, a.row_major ? width : rows, a.row_major};
    };
    const Matrix panel = shaped(a.rows, cols), tau{nullptr, a.type, cols, 1, cols};
    const Matrix info = column_of(nullptr);
    const Matrix tile = shaped(cols, level_3_bytes / (cols * size_of(a.type)));
    std::vector<SolverProblem> parts{
        {Task::kFactorAndSolveCholesky, shaped(cols, cols), tile, {}, {}, info}};
    switch (whole.task) {
    case Task::kFactorLu:
    case Task::kFactorAndSolveLu:
        parts.push_back({Task::kFactorLu, panel, {}, column_of(nullptr, cols), {}, info});
        break;
    case Task::kFactorQr:
    case Task::kLeastSquares:
        parts.push_back({Task::kFactorQr, panel, {}, {}, tau});
        [[fallthrough]];
    case Task::kInvert:
    case Task::kFormQ:
    case Task::kApplyQ:
        parts.push_back({Task::kFormQ, panel, {}, {}, tau});
        parts.push_back({Task::kApplyQ, panel, panel, {}, tau});
        break;
    default: break;
    }
    return parts;
}

struct GpuSolver {
    Context &context;
    const Placement &placement;
    Progress &progress;
    const double multiply_adds;
    double done = 0; // a share of those
    Outcome outcome{};

    void solve(const SolverProblem &problem) {
        if (solve_whole(problem)) return;
        outcome.streamed = true;
        outcome.short_of_memory |= context.settings.memory_limit == Settings::kNoLimit;
        const int64_t count = item_count(problem);
        if (count == 1 && problem.task == Task::kSolveGeneral) return solve_on_host_copy(problem);
        if (count == 1) return solve_item_in_steps(problem);
        solve(items_of(problem, 0, first_half(count)));
        solve(items_of(problem, first_half(count), count));
    }

private:
    double share_of(double work) const { return work / (multiply_adds + 1); }

    // Returns false, with nothing done, if it has to be cut.
    bool solve_whole(const SolverProblem &problem) {
        const double end = done + share_of(multiply_adds_of(problem).total());
        progress.begin_part(done, end);
        const auto run = [&] {
            context.gpu.solve(placement.device, context.settings, problem, progress, outcome);
            done = end;
        };
        return run_unless_too_large(progress, run, [&] { return is_worth_cutting(problem); });
    }

    void perform(const Operation &step) {
        if (step.c.empty()) return;
        const GemmShape shape = step.like_product();
        const double start = done;
        done += share_of(double(shape.m) * double(shape.n) * double(shape.k));
        outcome.traffic += run_on_gpu(context, placement, step, progress, start, done).traffic;
    }

    bool is_worth_cutting(const SolverProblem &problem) const {
        const Matrix &a = problem.a, &b = problem.b;
        const bool is_small = std::max(a.bytes(), b.bytes()) <= kLeastPartBytesBesideCpu;
        if (is_small && cpu_can_step_in(placement, progress)) return false;
        const SolverOperands operands = operands_of(problem);
        for (const Operand &x : operands)
            if (is_overwritten(x, operands)) return false;
        if (item_count(problem) > 1) return has_host_operand(problem);
        return (is_on_host(a) || is_on_host(b)) && std::max(a.cols, b.cols) > 1;
    }

    void require_room_for_steps(const SolverProblem &whole) {
        const bool has_cpu = cpu_can_step_in(placement, progress);
        const int64_t cols =
            has_cpu ? std::min({kLeastColsBesideCpu, whole.a.rows, whole.a.cols}) : 1;
        for (const SolverProblem &part :
             narrowest_parts(whole, cols, has_cpu ? kLeastPartBytesBesideCpu : kLeastRoom))
            context.gpu.reserve(placement.device, context.settings, part);
    }

    void solve_on_host_copy(const SolverProblem &given) {
        const Matrix &a = given.a;
        const std::unique_ptr<char[]> room(new char[a.bytes()]);
        const Matrix factors = a.dense_at(room.get(), a.type, kHost);
        std::vector<int64_t> pivots(a.rows);
        context.gpu.synchronize(); // earlier work may be writing a pinned matrix
        for (int64_t run = 0; run < a.rows; ++run)
            copy(a.runs_as_columns().block(0, run, a.rows, 1),
                 factors.runs_as_columns().block(0, run, a.rows, 1));
        solve({Task::kFactorAndSolveLu,
               factors,
               given.b,
               column_of(pivots.data(), a.rows),
               {},
               given.info});
    }

    void solve_item_in_steps(const SolverProblem &given) {
        if (!progress.output_changed) require_room_for_steps(given);
        // Earlier work on the stream may be writing a pinned operand, which a step reads here.
        context.gpu.synchronize();
        std::vector<int64_t> pivots(given.pivots.elements());
        SolverProblem problem = given;
        problem.pivots = column_of(pivots.data(), int64_t(pivots.size()));
        const bool finds_pivots = operands_of(given)[kPivots].is_written;
        if (!finds_pivots) copy(given.pivots, problem.pivots);
        int64_t info =
            solve_in_steps(problem, {[&](const SolverProblem &step) { solve(step); },
                                     [&](const Operation &step) { perform(step); }, progress});
        progress.output_changed = true;
        outcome.method = "blocked";
        if (finds_pivots) copy(problem.pivots, given.pivots);
        copy(column_of(&info), given.info);
    }

    void copy(const Matrix &from, const Matrix &to) {
        if (to.empty()) return;
        if (from.on_host() && to.on_host()) return convert({from, to});
        context.gpu.copy(context.settings, to.data, to.device, from.data, from.device, to.bytes());
        (to.on_host() ? outcome.traffic.downloaded : outcome.traffic.uploaded) += to.bytes();
    }
};

} // namespace

Outcome run_on_gpu(Context &context, const Placement &placement, const SolverProblem &problem,
                   Progress &progress) {
    GpuSolver solver{context, placement, progress, multiply_adds_of(problem).total()};
    solver.solve(problem);
    return solver.outcome;
}

} // namespace blasgpu
