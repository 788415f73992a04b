// Solves go through our own trsm, since OpenBLAS's getrs and trtrs multiply by the reciprocals of
// the diagonal, which may overflow. Its potrf takes a NaN for a pivot.
#include "cpu/solvers.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "array/functors/complex.hpp"
#include "base/elements.hpp"
#include "base/error.hpp"
#include "base/problems/solver_operands.hpp"
#include "cpu/for_each_element.hpp"
#include "cpu/lu.hpp"
#include "cpu/lu_loops.hpp"
#include "cpu/matrix_copy.hpp"
#include "cpu/triangles.hpp"

namespace blasgpu::cpu {
namespace {

using Form = UsableMatrix::Form;

void conjugate_if(bool wanted, const Matrix &x) {
    if (!wanted || !is_complex(x.type)) return;
    with_sum_type(x.type, [&](auto zero) {
        using T = decltype(zero);
        for_each_element<T>(Operand::general(x),
                            [](T &value) { value = conjugate_if_wanted(true, value); });
    });
}

// At least what each routine asks for, with its blocks of up to 64 columns.
int64_t work_length(const SolverProblem &problem) {
    return 65 * (std::max(problem.a.cols, problem.b.cols) + 64);
}

std::unique_ptr<char[]> memory_for(int64_t elements, blasgpu_type type) {
    return std::unique_ptr<char[]>(new char[elements * size_of(type)]);
}

// One item of a batch. Each task returns its `info`.
class Item {
public:
    Item(const Lapack &lapack, const SolverProblem &problem, int64_t index)
        : lapack_(lapack), problem_(problem), index_(index) {}

    int64_t solve() const {
        switch (problem_.task) {
        case Task::kFactorLu:
        case Task::kSolveLu:
        case Task::kFactorAndSolveLu: return with_lu(problem_.task != Task::kSolveLu);
        case Task::kSolveGeneral: return with_lu_of_copy();
        case Task::kInvert: return invert();
        case Task::kFactorCholesky:
        case Task::kSolveCholesky:
        case Task::kFactorAndSolveCholesky:
            return with_cholesky(problem_.task != Task::kSolveCholesky);
        case Task::kSolveTriangle: return with_triangle();
        default: return with_qr();
        }
    }

private:
    UsableMatrix usable(const Matrix &batch, Form form, const Mask &mask = {}) const {
        return {lapack_.library, batch.items(index_, 1), form, mask};
    }

    int64_t with_lu(bool factors) const {
        const UsableMatrix a = usable(problem_.a, Form::kAnyLayout),
                           pivots = usable(problem_.pivots, Form::kColumnMajor),
                           b = usable(problem_.b, Form::kAnyLayout);
        int64_t *const rows = static_cast<int64_t *>(pivots.data);
        if (factors) {
            const int64_t info = factor_lu(lapack_, a, rows);
            a.write_back(), pivots.write_back();
            if (info > 0 || b.empty()) return info;
        }
        solve_lu(lapack_.library, a, rows, problem_.transposed, b);
        b.write_back();
        return 0;
    }

    int64_t with_lu_of_copy() const {
        const UsableMatrix a = usable(problem_.a, Form::kCopy),
                           b = usable(problem_.b, Form::kAnyLayout);
        std::vector<int64_t> pivots(a.rows);
        const int64_t info = factor_lu(lapack_, a, pivots.data());
        if (info > 0 || b.empty()) return info;
        solve_lu(lapack_.library, a, pivots.data(), /*transposed=*/false, b);
        b.write_back();
        return 0;
    }

    int64_t invert() const {
        const UsableMatrix a = usable(problem_.a, Form::kColumnMajor),
                           pivots = usable(problem_.pivots, Form::kCopy);
        if (const int64_t info = first_zero_on_diagonal(a)) return info;
        for (int64_t i = 0; i < a.rows; ++i)
            lapack_.set_integer(pivots.data, i, static_cast<const int64_t *>(pivots.data)[i]);
        const int64_t length = work_length(problem_);
        lapack_.call(LapackRoutine::kGetri, a.rows, a.data, a.ld, pivots.data,
                     memory_for(length, a.type).get(), length);
        a.write_back();
        return 0;
    }

    int64_t with_cholesky(bool factors) const {
        const int64_t n = problem_.a.rows;
        const UsableMatrix a = usable(problem_.a, Form::kAnyLayout, {1, 0, n}),
                           b = usable(problem_.b, Form::kAnyLayout);
        if (factors) {
            const int64_t info =
                lapack_.call(LapackRoutine::kPotrf, a.row_major ? "U" : "L", n, a.data, a.ld);
            const int64_t first_nan =
                find_on_diagonal(a.block(0, 0, n, info ? info : n),
                                 [](double re, double) { return std::isnan(re); });
            a.write_back();
            if (info || first_nan || b.empty()) return first_nan ? first_nan : info;
        }
        const Operand lower = triangle_of(a, /*is_lower=*/true);
        solve_triangle(lapack_.library, lower, b);
        solve_triangle(lapack_.library, lower.transposed().conjugated_if(true), b);
        b.write_back();
        return 0;
    }

    int64_t with_triangle() const {
        const int64_t n = problem_.a.rows;
        const bool is_lower = problem_.is_lower, is_unit = problem_.has_unit_diagonal;
        const UsableMatrix a = usable(problem_.a, Form::kAnyLayout,
                                      is_lower ? Mask{1, is_unit, n} : Mask{1, -n, !is_unit}),
                           b = usable(problem_.b, Form::kAnyLayout);
        const int64_t info = is_unit ? 0 : first_zero_on_diagonal(a);
        if (info > 0 || b.empty()) return info;
        solve_triangle(lapack_.library, triangle_of(a, is_lower, is_unit), b);
        b.write_back();
        return 0;
    }

    int64_t with_qr() const {
        const Task task = problem_.task;
        // ormqr writes to its reflectors for a moment, and another thread may be reading them.
        const UsableMatrix a = usable(problem_.a,
                                      task == Task::kApplyQ ? Form::kCopy : Form::kColumnMajor),
                           tau = usable(problem_.tau, Form::kColumnMajor),
                           b = usable(problem_.b, Form::kColumnMajor);
        const int64_t m = a.rows, n = a.cols, length = work_length(problem_);
        const std::unique_ptr<char[]> work = memory_for(length, a.type);
        // LAPACK's one transpose also conjugates.
        const char *const trans = !problem_.transposed ? "N" : is_complex(a.type) ? "C" : "T";
        const bool conjugates_b = !b.empty() && problem_.transposed != a.conjugated;

        int64_t info = 0;
        conjugate_if(conjugates_b, b);
        if (task == Task::kFactorQr)
            lapack_.call(LapackRoutine::kGeqrf, m, n, a.data, a.ld, tau.data, work.get(), length);
        else if (task == Task::kFormQ)
            lapack_.call(LapackRoutine::kOrgqr, m, n, tau.rows, a.data, a.ld, tau.data, work.get(),
                         length);
        else if (task == Task::kApplyQ)
            lapack_.call(LapackRoutine::kOrmqr, "L", trans, m, b.cols, n, a.data, a.ld, tau.data,
                         b.data, b.ld, work.get(), length);
        else
            info = lapack_.call(LapackRoutine::kGels, trans, m, n, b.cols, a.data, a.ld, b.data,
                                b.ld, work.get(), length);
        conjugate_if(conjugates_b, b);

        if (task != Task::kApplyQ) a.write_back();
        if (task == Task::kFactorQr) tau.write_back();
        b.write_back();
        return info;
    }

    const Lapack &lapack_;
    const SolverProblem &problem_;
    const int64_t index_;
};

bool can_take(const OpenBlas &library, const SolverProblem &problem) {
    const int64_t largest = std::max(
        {problem.a.rows * problem.a.cols, problem.b.rows * problem.b.cols, work_length(problem)});
    return library.has_wide_integers() || largest <= INT32_MAX;
}

const OpenBlas &library_for(const SolverProblem &problem, const Settings &settings) {
    const OpenBlas &usual = OpenBlas::instance(settings.openblas);
    const bool serves = usual.has_own_lapack() && !usual.reads_past_vectors(problem.a.type) &&
                        can_take(usual, problem);
    const OpenBlas &library = serves ? usual : OpenBlas::instance(OpenBlasCopy::kBundled);
    if (!library.loaded()) fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, library.description());
    if (!can_take(library, problem))
        fail(BLASGPU_ERROR_NOT_SUPPORTED, "a matrix is too large for this OpenBLAS's 32-bit sizes");
    return library;
}

} // namespace

const char *solve(const SolverProblem &problem, const Settings &settings) {
    if (is_tiny_lu(problem)) return solve_tiny_lu(problem), "loop";
    const Matrix &a = problem.a, &b = problem.b;
    const Lapack lapack{library_for(problem, settings), a.type};
    const PoolShare share = lapack.library.share_for(
        {a.rows, std::max(a.cols, b.cols), std::min(a.rows, a.cols)}, a.type);
    for (int64_t index = 0; index < std::max(problem.info.count, b.count); ++index) {
        const OpenBlasCall call(share);
        const int64_t info = Item(lapack, problem, index).solve();
        if (!problem.info.empty())
            std::memcpy(problem.info.items(index, 1).data, &info, sizeof info);
    }
    return "openblas";
}

} // namespace blasgpu::cpu
