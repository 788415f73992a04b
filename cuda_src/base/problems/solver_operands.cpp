#include "base/problems/solver_operands.hpp"

#include <algorithm>
#include <vector>

namespace blasgpu {
namespace {

bool only_reads_a(Task task) {
    return task == Task::kSolveLu || task == Task::kSolveCholesky || task == Task::kSolveGeneral ||
           task == Task::kSolveTriangle || task == Task::kApplyQ;
}

Operand with_structure(const SolverProblem &problem) {
    switch (problem.task) {
    case Task::kFactorCholesky:
    case Task::kSolveCholesky:
    case Task::kFactorAndSolveCholesky: return triangle_of(problem.a, true);
    case Task::kSolveTriangle:
        return triangle_of(problem.a, problem.is_lower, problem.has_unit_diagonal);
    default: return Operand::general(problem.a);
    }
}

Operand used_as(Operand x, bool is_read, bool is_written) {
    x.is_read = is_read, x.is_written = is_written;
    return x;
}

// Of k steps, each of which changes what is below and to the right of an element of the diagonal.
double of_elimination(double m, double n, double k) {
    return m * n * k - (m + n) * k * k / 2 + k * k * k / 3;
}

MultiplyAdds of_one_item(const SolverProblem &problem) {
    const double m = double(problem.a.rows), n = double(problem.a.cols);
    const double width = double(problem.b.cols), lu = of_elimination(m, n, std::min(m, n));
    const double triangle = n * n * width / 2, reflections = (2 * m - n) * n * width;
    switch (problem.task) {
    case Task::kFactorLu:
    case Task::kFactorAndSolveLu:
    case Task::kSolveGeneral: return {lu, 2 * triangle};
    case Task::kSolveLu:
    case Task::kSolveCholesky: return {0, 2 * triangle};
    case Task::kInvert: return {2 * lu, 0};
    case Task::kFactorCholesky:
    case Task::kFactorAndSolveCholesky: return {lu / 2, 2 * triangle};
    case Task::kSolveTriangle: return {0, triangle};
    case Task::kFormQ: return {2 * of_elimination(m, n, double(problem.tau.rows)), 0};
    case Task::kApplyQ: return {0, reflections};
    default: return {2 * lu, reflections + triangle};
    }
}

} // namespace

std::array<Matrix *, kSolverOperands> matrices_of(SolverProblem &problem) {
    return {&problem.a, &problem.b, &problem.tau, &problem.pivots, &problem.info};
}

SolverOperands operands_of(const SolverProblem &problem) {
    const Task task = problem.task;
    const bool finds_tau = task == Task::kFactorQr;
    const bool finds_pivots = task == Task::kFactorLu || task == Task::kFactorAndSolveLu;
    return {used_as(with_structure(problem), true, !only_reads_a(task)),
            used_as(Operand::general(problem.b), true, true),
            used_as(Operand::general(problem.tau), !finds_tau, finds_tau),
            used_as(Operand::general(problem.pivots), !finds_pivots, finds_pivots),
            used_as(Operand::general(problem.info), false, true)};
}

bool is_overwritten(const Operand &x, const SolverOperands &all) {
    return !x.is_written && !x.empty() &&
           std::any_of(all.begin(), all.end(), [&](const Operand &y) {
               return y.is_written && !y.empty() && share_bytes(x.matrix, y.matrix);
           });
}

Operand triangle_of(const Matrix &a, bool is_lower, bool has_unit_diagonal) {
    Operand x = Operand::general(a);
    x.structure = has_unit_diagonal ? Structure::kUnitTriangular : Structure::kTriangular;
    (is_lower ? x.above : x.below) = 0;
    return x;
}

int64_t find_on_diagonal(const Matrix &a, bool (*test)(double re, double im)) {
    const int64_t n = std::min(a.rows, a.cols);
    std::vector<double> parts(2 * n);
    const Matrix diagonal{a.data, a.type, 1, n, a.ld + 1};
    convert({diagonal, diagonal.dense_at(parts.data(), BLASGPU_TYPE_COMPLEX_F64, kHost)});
    for (int64_t i = 0; i < n; ++i)
        if (test(parts[2 * i], parts[2 * i + 1])) return i + 1;
    return 0;
}

int64_t first_zero_on_diagonal(const Matrix &a) {
    return find_on_diagonal(a, [](double re, double im) { return re == 0 && im == 0; });
}

Operation clearing_of(const Matrix &x) {
    return {Kind::kRescale, x.type, {1}, {0}, {}, {}, used_as(Operand::general(x), false, true)};
}

bool has_host_operand(const SolverProblem &problem) {
    return is_on_host(problem.a) || is_on_host(problem.b) || is_on_host(problem.tau) ||
           is_on_host(problem.pivots) || is_on_host(problem.info);
}

int64_t item_count(const SolverProblem &problem) {
    return std::max({problem.a.count, problem.b.count, problem.info.count});
}

SolverProblem items_of(SolverProblem problem, int64_t first, int64_t max_count) {
    for (Matrix *x : matrices_of(problem)) *x = x->items(first, max_count);
    return problem;
}

MultiplyAdds multiply_adds_of(const SolverProblem &problem) {
    const auto [on_a, on_b] = of_one_item(problem);
    const double count = double(item_count(problem));
    return {on_a * count, on_b * count};
}

} // namespace blasgpu
