#include "gpu/solvers.hpp"

#include <cmath>

#include "base/problems/solver_operands.hpp"
#include "gpu/memory.hpp"
#include "gpu/operations.hpp"
#include "support/dense.hpp"

namespace simulated {
namespace {

using blasgpu::Matrix;
using blasgpu::Operand;
using blasgpu::Task;

Dense values_of(const Elements &x) {
    return {x.rows, x.cols, [&](int64_t i, int64_t j) { return x.get(i, j); }};
}

void assign(const Elements &to, const Dense &from) {
    to.for_each([&](int64_t i, int64_t j) { to.set(i, j, from(i, j)); });
}

double size_of(Value x) { return std::abs(x.real()) + std::abs(x.imag()); }

void solve_lu(const Matrix &a, const Matrix &pivots, bool transposed, const Matrix &b) {
    const Operand l = triangle_of(a, true, true), u = triangle_of(a, false);
    for (int64_t i = 0; i < a.rows && !transposed; ++i) swap_rows(reach(b), i, reach(pivots));
    substitute(transposed ? u.transposed() : l, b);
    substitute(transposed ? l.transposed() : u, b);
    for (int64_t i = a.rows - 1; i >= 0 && transposed; --i) swap_rows(reach(b), i, reach(pivots));
}

// The caller frees it.
Matrix copy_of(const Matrix &a) {
    const Matrix copy = a.dense_at(allocate(a.bytes()), a.type, a.device);
    assign(reach(copy), values_of(reach(a)));
    return copy;
}

void invert(const Matrix &a, const Matrix &pivots) {
    const Matrix factors = copy_of(a);
    assign(reach(a), Dense::identity(a.rows, a.rows));
    solve_lu(factors, pivots, false, a);
    deallocate(factors.data);
}

} // namespace

int64_t factor_lu(const Elements &stored, const Elements &pivots, int64_t first) {
    Dense a = values_of(stored);
    int64_t info = 0;
    for (int64_t k = 0; k < a.cols; ++k) {
        int64_t pivot = k;
        for (int64_t i = k; i < a.rows; ++i)
            if (size_of(a(i, k)) > size_of(a(pivot, k))) pivot = i;
        pivots.set(k, 0, double(first + pivot + 1));
        for (int64_t j = 0; j < a.cols; ++j) std::swap(a(k, j), a(pivot, j));
        if (a(k, k) == 0.0 && !info) info = k + 1;
        for (int64_t i = k + 1; i < a.rows && a(k, k) != 0.0; ++i) {
            a(i, k) /= a(k, k);
            for (int64_t j = k + 1; j < a.cols; ++j) a(i, j) -= a(i, k) * a(k, j);
        }
    }
    assign(stored, a);
    return info;
}

int64_t factor_cholesky(const Elements &stored) {
    Dense l(stored.rows, stored.cols);
    int64_t info = 0;
    for (int64_t j = 0; j < l.cols; ++j) {
        for (int64_t i = j; i < l.rows; ++i) {
            Value rest = stored.get(i, j);
            for (int64_t k = 0; k < j; ++k) rest -= l(i, k) * conj(l(j, k));
            if (i == j && !(rest.real() > 0) && !info) info = j + 1;
            l(i, j) = info ? NAN : i == j ? std::sqrt(rest.real()) : rest / l(j, j).real();
            stored.set(i, j, l(i, j));
        }
    }
    return info;
}

void substitute(const Operand &triangle, const Matrix &b) {
    solve(1, triangle, Operand::output(b));
}

void swap_rows(const Elements &b, int64_t row, const Elements &pivots, int64_t first) {
    const double pivot = pivots.get(row, 0).real() - double(first);
    if (pivot < 1 || pivot > double(b.rows)) return;
    for (int64_t col = 0; col < b.cols; ++col) {
        const Value kept = b.get(row, col);
        b.set(row, col, b.get(int64_t(pivot) - 1, col));
        b.set(int64_t(pivot) - 1, col, kept);
    }
}

void factor_qr(const Elements &stored, const Elements &taus) {
    Dense a = values_of(stored);
    for (int64_t k = 0; k < a.cols; ++k) {
        const Value alpha = a(k, k);
        double below = 0;
        for (int64_t i = k + 1; i < a.rows; ++i) below += norm(a(i, k));
        const double beta = -std::copysign(std::sqrt(norm(alpha) + below), alpha.real());
        const Value tau = below == 0 && alpha.imag() == 0 ? 0 : (beta - alpha) / beta;
        taus.set(k, 0, tau);
        if (tau == 0.0) continue;
        a(k, k) = 1;
        for (int64_t i = k + 1; i < a.rows; ++i) a(i, k) /= alpha - beta;
        for (int64_t j = k + 1; j < a.cols; ++j) {
            Value sum = 0;
            for (int64_t i = k; i < a.rows; ++i) sum += conj(a(i, k)) * a(i, j);
            for (int64_t i = k; i < a.rows; ++i) a(i, j) -= conj(tau) * sum * a(i, k);
        }
        a(k, k) = beta;
    }
    assign(stored, a);
}

void spell_out_reflectors(const Elements &a, const Elements &v, const Elements &s) {
    const Dense reflectors = values_of(a).triangle(true, true);
    assign(v, reflectors);
    const Dense products = reflectors.adjoint() * reflectors;
    s.for_each([&](int64_t i, int64_t j) { s.set(i, j, i < j ? products(i, j) : NAN); });
}

void set_diagonal_to_reciprocals(const Elements &tau, const Elements &s) {
    for (int64_t i = 0; i < s.rows; ++i)
        s.set(i, i, tau.get(i, 0) == 0.0 ? INFINITY : 1.0 / tau.get(i, 0));
}

int64_t first_zero_on_diagonal(const Elements &a) {
    for (int64_t i = 0; i < a.rows; ++i)
        if (a.get(i, i) == 0.0) return i + 1;
    return 0;
}

void solve_small_problem(const blasgpu::SolverProblem &item) {
    const Matrix &a = item.a, &b = item.b;
    if (item.task == Task::kSolveGeneral) {
        const Matrix pivots{
            allocate(a.rows * 8), BLASGPU_TYPE_I64, a.rows, 1, a.rows, false, a.device};
        const Matrix factors = copy_of(a);
        solve_small_problem({Task::kFactorAndSolveLu, factors, b, pivots, {}, item.info});
        return deallocate(factors.data), deallocate(pivots.data);
    }
    int64_t info = 0;
    if (item.task == Task::kFactorLu || item.task == Task::kFactorAndSolveLu)
        info = factor_lu(reach(a), reach(item.pivots), 0);
    if (item.task == Task::kFactorCholesky || item.task == Task::kFactorAndSolveCholesky)
        info = factor_cholesky(reach(a));
    if (item.task == Task::kInvert) info = first_zero_on_diagonal(reach(a)), invert(a, item.pivots);
    if (!item.info.empty()) reach(item.info).set(0, 0, double(info));
    if (info || b.empty()) return;
    if (!item.pivots.empty()) return solve_lu(a, item.pivots, item.transposed, b);
    substitute(triangle_of(a, true), b);
    substitute(triangle_of(a, true).transposed().conjugated_if(true), b);
}

} // namespace simulated
