#include "dispatch/solver_call.hpp"

#include <memory>

#include "base/problems/solver_operands.hpp"
#include "cpu/solvers.hpp"
#include "dispatch/gpu_solver.hpp"
#include "dispatch/running.hpp"

namespace blasgpu {
namespace {

// Points a problem at copies of the host inputs that it would overwrite.
class InputCopies {
public:
    explicit InputCopies(SolverProblem &problem) {
        const auto operands = operands_of(problem);
        for (size_t i = 0; i < kSolverOperands; ++i) {
            const Operand &input = operands[i];
            if (!input.on_host() || !is_overwritten(input, operands)) continue;
            rooms_[i].reset(new char[input.matrix.bytes()]);
            Matrix &copy = *matrices_of(problem)[i];
            copy = input.matrix.dense_at(rooms_[i].get(), input.matrix.type, kHost);
            convert(input.memory(), Operand::general(copy).memory(), input.mask());
        }
    }

private:
    std::unique_ptr<char[]> rooms_[kSolverOperands];
};

void fill_with_zeros(Context &context, const Placement &placement, Matrix x, Progress &progress) {
    if (x.empty()) return;
    if (x.on_host()) {
        Complex<double> zero{};
        convert({{&zero, x.type, x.rows, x.cols, 0, x.row_major, kHost, 0}, x});
        progress.output_changed = true;
        return;
    }
    // Kernels write no integers, but a double's 0 has the same bits.
    if (x.type == BLASGPU_TYPE_I64)
        x = {x.data, BLASGPU_TYPE_F64, x.count, 1, x.count, false, x.device};
    run_on_gpu(context, placement, clearing_of(x), progress, 1, 1);
}

} // namespace

Placement place(const Context &context, const SolverProblem &problem, const Matrix &zero_info) {
    const std::optional<Placement> fixed =
        context.fixed_placement({{"a", problem.a.device},
                                 {problem.task == Task::kApplyQ ? "c" : "b", problem.b.device},
                                 {"tau", problem.tau.device},
                                 {"ipiv", problem.pivots.device},
                                 {"info", problem.info.device},
                                 {"info", zero_info.device}});
    if (fixed && fixed->opencl_device) opencl::refuse_routine();
    if (fixed) return *fixed;
    if (problem.a.empty() || is_plainly_brief(problem)) return {kHost};
    const Placement faster = context.faster_side(workload_of(problem, context.settings));
    return faster.opencl_device ? Placement{kHost} : faster;
}

bool run(Context &context, const char *routine, const SolverProblem &given,
         const Matrix &zero_info) {
    const Placement placement = place(context, given, zero_info);
    if (placement.is_cpu() && context.declines_cpu()) return false;
    run_and_record(context, routine, false, placement, [&](Progress &progress) {
        // What the host fills in by itself obeys the rules of any other result in its memory.
        const bool fills_host = is_on_host(zero_info) || (given.a.empty() && is_on_host(given.b));
        const bool must_wait = fills_host && !placement.is_cpu();
        if (must_wait) context.gpu.refuse_if_capturing();

        Outcome outcome{"none", placement.backend()};
        if (!given.a.empty()) {
            SolverProblem problem = given;
            const InputCopies copies(problem);
            outcome = run_anywhere(context, problem, placement, progress,
                                   [&] { return cpu::solve(problem, context.settings); });
        }
        if (must_wait) context.gpu.synchronize();
        if (given.a.empty()) fill_with_zeros(context, placement, given.b, progress);
        fill_with_zeros(context, placement, zero_info, progress);
        return outcome;
    });
    return true;
}

} // namespace blasgpu
