#include "cpu/lu_loops.hpp"

#include <algorithm>
#include <complex>
#include <limits>

#include "base/elements.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int64_t kMostTinyOrder = 32, kMostTinyComplexOrder = 8, kMostTinySolveWork = 2048;

// The standard library's complex division neither overflows nor underflows on the way.
template <class Body>
auto with_standard_type(blasgpu_type type, Body body) {
    return with_sum_type(type, [&](auto zero) {
        if constexpr (kIsComplex<decltype(zero)>)
            return body(std::complex<decltype(zero.re)>{});
        else
            return body(zero);
    });
}

template <class T>
T conjugate_if(bool wanted, T x) {
    if constexpr (std::is_floating_point_v<T>)
        return x;
    else
        return wanted ? std::conj(x) : x;
}

template <class T>
struct Elements {
    explicit Elements(const Matrix &x, int64_t item = 0)
        : data(static_cast<T *>(x.data) + item * x.stride), rows(x.rows), cols(x.cols),
          down(x.row_major ? x.ld : 1), along(x.row_major ? 1 : x.ld) {}

    T &operator()(int64_t row, int64_t col) const { return data[row * down + col * along]; }
    Elements transposed() const {
        Elements other = *this;
        std::swap(other.rows, other.cols), std::swap(other.down, other.along);
        return other;
    }

    T *data;
    int64_t rows, cols, down, along;
};

// Takes column j times row j from all that lies beyond both.
template <class T>
void eliminate(const Elements<T> &a, int64_t j) {
    for (int64_t col = j + 1; col < a.cols; ++col) {
        const T *__restrict const from = &a(0, j), factor = a(j, col);
        T *__restrict const to = &a(0, col);
        for (int64_t i = j + 1; i < a.rows; ++i) to[i] -= from[i] * factor;
    }
}

template <class T>
int64_t factor(const Elements<T> a, int64_t *pivots) {
    const auto size = [](T x) { return std::abs(std::real(x)) + std::abs(std::imag(x)); };
    constexpr auto least = std::numeric_limits<decltype(size({}))>::min();
    const Elements<T> by_runs = a.down == 1 ? a : a.transposed();
    int64_t info = 0;
    for (int64_t j = 0; j < std::min(a.rows, a.cols); ++j) {
        int64_t best = j;
        auto largest = size(a(j, j));
        for (int64_t i = j + 1; i < a.rows; ++i) {
            best = size(a(i, j)) > largest ? i : best;
            largest = std::max(largest, size(a(i, j)));
        }
        pivots[j] = best + 1;
        for (int64_t col = 0; col < a.cols; ++col) std::swap(a(j, col), a(best, col));

        const T pivot = a(j, j);
        if (largest == 0) {
            if (!info) info = j + 1;
        } else if (largest >= 2 * least && largest <= 1 / least) {
            const T reciprocal = T{1} / pivot;
            for (int64_t i = j + 1; i < a.rows; ++i) a(i, j) *= reciprocal;
        } else {
            for (int64_t i = j + 1; i < a.rows; ++i) a(i, j) /= pivot;
        }
        eliminate(by_runs, j);
    }
    return info;
}

// x = op(P L U)^-1 x
template <class T>
void substitute(const Elements<T> &factors, const int64_t *pivots, bool transposed, T *x) {
    const Elements<T> a = transposed ? factors.transposed() : factors;
    const int64_t n = a.rows;
    if (!transposed)
        for (int64_t i = 0; i < n; ++i) std::swap(x[i], x[pivots[i] - 1]);
    for (int64_t i = 0; i < n; ++i) {
        T sum = x[i];
        for (int64_t j = 0; j < i; ++j) sum -= a(i, j) * x[j];
        x[i] = transposed ? sum / a(i, i) : sum;
    }
    for (int64_t i = n; i-- > 0;) {
        T sum = x[i];
        for (int64_t j = n - 1; j > i; --j) sum -= a(i, j) * x[j];
        x[i] = transposed ? sum : sum / a(i, i);
    }
    if (transposed)
        for (int64_t i = n; i-- > 0;) std::swap(x[i], x[pivots[i] - 1]);
}

template <class T>
class TinyBatch {
public:
    explicit TinyBatch(const SolverProblem &problem) : problem_(problem) {}

    int64_t solve_item(int64_t item) {
        const bool keeps_a = problem_.task == Task::kSolveGeneral;
        const Elements<T> given(problem_.a, item), a = keeps_a ? copy_of(given) : given;
        int64_t *const pivots = keeps_a ? pivots_ : Elements<int64_t>(problem_.pivots, item).data;
        if (problem_.task == Task::kInvert) return invert(a, pivots);
        const int64_t info = problem_.task == Task::kSolveLu ? 0 : factor(a, pivots);
        if (info == 0 && !problem_.b.empty()) solve(a, pivots, Elements<T>(problem_.b, item));
        return info;
    }

private:
    Elements<T> copy_of(const Elements<T> &a) {
        Elements<T> copy = a;
        copy.data = copy_, copy.down = 1, copy.along = a.rows;
        for (int64_t j = 0; j < a.cols; ++j)
            for (int64_t i = 0; i < a.rows; ++i) copy(i, j) = a(i, j);
        return copy;
    }

    void solve(const Elements<T> &a, const int64_t *pivots, const Elements<T> &b) {
        const bool conjugates = problem_.a.conjugated;
        T *const x = room_[0];
        for (int64_t col = 0; col < b.cols; ++col) {
            for (int64_t i = 0; i < b.rows; ++i) x[i] = conjugate_if(conjugates, b(i, col));
            substitute(a, pivots, problem_.transposed, x);
            for (int64_t i = 0; i < b.rows; ++i) b(i, col) = conjugate_if(conjugates, x[i]);
        }
    }

    // By rows, which makes I - A^-1 A small, as LAPACK does.
    int64_t invert(const Elements<T> &a, const int64_t *pivots) {
        const int64_t n = a.rows;
        for (int64_t i = 0; i < n; ++i) {
            if (a(i, i) == T{}) return i + 1;
            for (int64_t j = 0; j < n; ++j) room_[i][j] = T(i == j);
        }
        for (int64_t i = 0; i < n; ++i) substitute(a, pivots, /*transposed=*/true, room_[i]);
        for (int64_t i = 0; i < n; ++i)
            for (int64_t j = 0; j < n; ++j) a(i, j) = room_[i][j];
        return 0;
    }

    static constexpr int64_t kOrder =
        std::is_floating_point_v<T> ? kMostTinyOrder : kMostTinyComplexOrder;
    const SolverProblem &problem_;
    T room_[kOrder][kOrder], copy_[kOrder * kOrder];
    int64_t pivots_[kOrder];
};

} // namespace

int64_t factor_by_loop(const Matrix &a, int64_t *pivots) {
    return with_standard_type(
        a.type, [&](auto zero) { return factor(Elements<decltype(zero)>(a), pivots); });
}

void swap_rows(const Matrix &matrix, const int64_t *pivots, int64_t first, int64_t end,
               Order order) {
    with_sum_type(matrix.type, [&](auto zero) {
        const Elements<decltype(zero)> x(matrix);
        const int64_t width = matrix.row_major ? x.cols : 4;
        for (int64_t left = 0; left < x.cols; left += width) {
            const int64_t right = std::min(left + width, x.cols);
            for (int64_t turn = first; turn < end; ++turn) {
                const int64_t row = order == Order::kForward ? turn : first + end - 1 - turn;
                const int64_t other = pivots[row] - 1;
                for (int64_t col = left; col < right; ++col) std::swap(x(row, col), x(other, col));
            }
        }
    });
}

bool is_tiny_lu(const SolverProblem &problem) {
    const Matrix &a = problem.a, &b = problem.b;
    const int64_t most_order = is_complex(a.type) ? kMostTinyComplexOrder : kMostTinyOrder;
    const int64_t columns = problem.task == Task::kInvert ? a.cols : b.cols;
    const bool is_lu = !problem.pivots.empty() || problem.task == Task::kSolveGeneral;
    return is_lu && std::max(a.rows, a.cols) <= most_order &&
           columns <= kMostTinySolveWork / (a.rows * a.rows) && a.aligned() && b.aligned() &&
           problem.pivots.aligned() && problem.info.aligned();
}

void solve_tiny_lu(const SolverProblem &problem) {
    with_standard_type(problem.a.type, [&](auto zero) {
        TinyBatch<decltype(zero)> batch(problem);
        for (int64_t item = 0; item < std::max(problem.info.count, problem.b.count); ++item) {
            const int64_t info = batch.solve_item(item);
            if (!problem.info.empty()) Elements<int64_t>(problem.info, item)(0, 0) = info;
        }
    });
}

} // namespace blasgpu::cpu
