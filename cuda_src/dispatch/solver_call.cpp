#include "dispatch/solver_call.hpp"

#include "base/convert.hpp"
#include "base/error.hpp"
#include "cpu/solvers.hpp"

namespace blasgpu {
namespace {

void fill_with_zeros(const Matrix &x) {
    Complex<double> zero{};
    convert({{&zero, x.type, x.rows, x.cols, 0, x.row_major, kHost, 0}, x});
}

} // namespace

bool run(Context &context, const char *routine, const SolverProblem &problem,
         const Matrix &zero_info) {
    for (const Matrix *x :
         {&problem.a, &problem.b, &problem.pivots, &problem.tau, &problem.info, &zero_info})
        if (!x->on_host()) fail(BLASGPU_ERROR_NOT_SUPPORTED, "the solvers take only host arrays");
    if (context.declines_cpu()) return false;
    if (problem.a.empty()) fill_with_zeros(problem.b);
    context.record(routine, {problem.a.empty() ? "none" : cpu::solve(problem, context.settings)});
    fill_with_zeros(zero_info);
    return true;
}

} // namespace blasgpu
