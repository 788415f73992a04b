// The tasks of LU and Cholesky for small matrices. Each is one kernel, which reads an item once.
#include "base/problems/solver_operands.hpp"
#include "cuda/kernels/solvers/small_matrix.cuh"

namespace blasgpu::cuda {
namespace {

template <class T>
constexpr int kThreads = sizeof(T) > 8 ? 64 : 128;

// Enough registers for a row, and no more, since a warp spends most of its time waiting.
template <class T, int Lanes>
constexpr int kResident =
    sizeof(T) > 8 ? 4 : std::min<int>(8, 65536 / kThreads<T> / (Lanes * sizeof(T) / 4 + 40));

template <class T>
struct SmallProblem {
    Items<T> a, b;
    Items<int64_t> pivots, info;
    int64_t count;
    bool is_cholesky, factors, keeps_factors, inverts, transposed, conjugated;

    // Row i of an inverse solves the transposed system for column i of the identity.
    explicit SmallProblem(const SolverProblem &given)
        : a(given.a), b(given.task == Task::kInvert ? given.a.transposed() : given.b),
          pivots(given.pivots), info(given.info), count(item_count(given)),
          is_cholesky(given.pivots.empty() && given.task != Task::kSolveGeneral),
          factors(given.task != Task::kInvert && !given.info.empty()),
          keeps_factors(factors && given.task != Task::kSolveGeneral),
          inverts(given.task == Task::kInvert), transposed(given.transposed || inverts),
          conjugated(given.a.conjugated) {}
};

template <class T, int Lanes>
__global__ void __launch_bounds__(kThreads<T>, kResident<T, Lanes>)
    small_problem(const BLASGPU_GRID_CONSTANT SmallProblem<T> problem) {
    __shared__ typename SmallMatrix<T, Lanes>::Memory tiles[kThreads<T> / Lanes];
    follow_previous_kernel();
    const int64_t item = int64_t(blockIdx.x) * (kThreads<T> / Lanes) + threadIdx.x / Lanes;
    const Items<T> a = problem.a.item(item), b = problem.b.item(item);
    SmallMatrix<T, Lanes> matrix(tiles[threadIdx.x / Lanes], a.rows, item < problem.count);
    const int lane = matrix.lane;
    const bool is_cholesky = problem.is_cholesky, transposed = problem.transposed;
    int64_t *const pivot = problem.pivots.item(item).at(lane);

    matrix.load(a, is_cholesky);
    int failed = 0, partner = lane, origin = lane;
    if (is_cholesky) {
        if (problem.factors) failed = matrix.factor_cholesky();
    } else if (problem.factors) {
        matrix.factor_lu(partner, origin);
    } else {
        const int64_t given = load_if(matrix.has_row, pivot);
        origin = matrix.origin_by(given >= 1 && given <= a.rows ? given - 1 : lane);
    }
    if (!is_cholesky && problem.info.data) failed = matrix.first_zero_on_diagonal();
    if (problem.keeps_factors) {
        matrix.store(a, is_cholesky);
        store_if(matrix.has_row && !is_cholesky, pivot, int64_t(partner + 1));
    }
    store_if(problem.info.data && matrix.has_row && lane == 0, problem.info.item(item).data,
             int64_t(failed));
    if (!problem.b.data) return;

    const auto lower = matrix.triangle(true, transposed, false, !is_cholesky && !transposed);
    const auto upper = matrix.triangle(false, transposed || is_cholesky, is_cholesky, transposed);
    const T *from = b.at(transposed ? lane : origin);
    T *to = b.at(transposed ? origin : lane);
#pragma unroll 1
    for (int64_t col = 0; col < b.cols; ++col, from += b.col_step, to += b.col_step) {
        T x =
            problem.inverts ? number<T>(lane == col ? 1.0f : 0.0f) : load_if(matrix.has_row, from);
        x = matrix.solve(upper, matrix.solve(lower, conjugate_if(problem.conjugated, x)));
        store_if(matrix.has_row && !failed, to, conjugate_if(problem.conjugated, x));
    }
}

template <class T, int Lanes = 4>
void queue_on_fewest_lanes(Pass &pass, const SmallProblem<T> &problem) {
    if constexpr (Lanes < kMostSmallOrder)
        if (problem.a.rows > Lanes) return queue_on_fewest_lanes<T, 2 * Lanes>(pass, problem);
    launch<small_problem<T, Lanes>>(
        pass, {ceil_div(problem.count, kThreads<T> / Lanes), kThreads<T>}, problem);
}

} // namespace

void queue_small_problem(Pass &pass, const SolverProblem &problem) {
    with_blas_type(problem.a.type, [&](auto value) {
        queue_on_fewest_lanes(pass, SmallProblem<decltype(value)>(problem));
    });
}

} // namespace blasgpu::cuda
