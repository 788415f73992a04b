#include "cpu/loops.hpp"

#include <cmath>
#include <limits>

#include "array/functors/complex.hpp"
#include "base/elements.hpp"
#include "base/problems/scalar_value.hpp"
#include "cpu/for_each_element.hpp"

namespace blasgpu::cpu {
namespace {

using blasgpu::element::same_bits;

template <class T>
T &element(const Operand &vector, int64_t index) {
    return static_cast<T *>(vector.matrix.data)[index * vector.matrix.step];
}

template <class Real>
void multiply(const Scalar &factor, const Operand &x, Real) {
    for_each_element<Real>(x, [by = Real(factor.re)](Real &value) { value *= by; });
}

// A real factor scales each part by itself, so that an infinite part leaves the other as it is.
template <class Real>
void multiply(const Scalar &factor, const Operand &x, Complex<Real>) {
    using T = Complex<Real>;
    const Real re = Real(factor.re), im = Real(factor.im);
    if (is_complex(factor.type))
        for_each_element<T>(x, [=](T &z) { z = {re * z.re - im * z.im, re * z.im + im * z.re}; });
    else
        for_each_element<T>(x, [=](T &z) { z = {re * z.re, re * z.im}; });

    for (int64_t j = 0; x.is_hermitian() && j < x.rows(); ++j)
        static_cast<T *>(x.matrix.data)[x.runs().start(j) + j].im = 0;
}

template <class T>
auto magnitude(T value) {
    if constexpr (kIsComplex<T>)
        return std::abs(value.re) + std::abs(value.im);
    else
        return std::abs(value);
}

// Whether all are finite. The test is on integers, so that the loop can use vectors.
template <class Real>
bool are_finite(const Real *values, int64_t count) {
    using Bits = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
    using Limits = std::numeric_limits<Real>;
    // Adding 1 to an exponent of all ones carries into the sign.
    const Bits exponent = same_bits<Bits>(Limits::infinity()), one = same_bits<Bits>(Limits::min());
    Bits carries = 0;
    for (int64_t i = 0; i < count; ++i) carries |= (same_bits<Bits>(values[i]) & exponent) + one;
    return !(carries >> (8 * sizeof(Bits) - 1));
}

// Whether the test holds for a divisor whose reciprocal is not a normal number with room to spare.
template <class Test>
bool any_odd_divisor(const Operand &triangle, Test test) {
    if (triangle.structure == Structure::kUnitTriangular) return false;
    return with_sum_type(triangle.matrix.type, [&](auto zero) {
        constexpr auto least = 8 * std::numeric_limits<decltype(magnitude(zero))>::min();
        const auto *divisor = static_cast<const decltype(zero) *>(triangle.matrix.data);
        int64_t gap = triangle.matrix.ld + 1;
        for (int64_t j = 0; j < triangle.rows(); ++j, divisor += gap += triangle.growth)
            if (const auto size = magnitude(*divisor); !(size >= least && size <= 1 / least))
                if (test(*divisor)) return true;
        return false;
    });
}

template <class Real>
Real divided(Real x, Real y) {
    return x / y;
}

// In a type whose range holds every step.
template <class Real>
Complex<Real> divided(Complex<Real> x, Complex<Real> y) {
    using Wide = std::conditional_t<sizeof(Real) == 4, double, long double>;
    const Complex<Wide> z = Complex<Wide>{x.re, x.im} / Complex<Wide>{y.re, y.im};
    return {Real(z.re), Real(z.im)};
}

// Goes through A run by run. A column adds to many outputs, and a row gives the sum for one.
template <class T>
class RunByRun {
public:
    explicit RunByRun(const Operation &operation)
        : operation_(operation), a_(operation.a), y_(operation.c),
          runs_(a_.is_general() || a_.structure == Structure::kUnitTriangular
                    ? a_.runs()
                    : a_.runs().without_diagonal()) {}

    void multiply() const {
        const T alpha = value_of<T>(operation_.alpha);
        if (!operation_.beta.is(1)) scale(operation_.beta, y_);
        const bool by_rows = a_.matrix.row_major, is_mirrored = a_.is_mirrored();
        for (int64_t j = 0; j < runs_.count; ++j) {
            if (by_rows || is_mirrored) add_to(element<T>(y_, j), row_sum(j, operation_.b) * alpha);
            if (by_rows && !is_mirrored) continue;
            const T factor = element<T>(operation_.b, j) * alpha;
            add_column(j, factor);
            if (is_mirrored) add_to(element<T>(y_, j), factor * diagonal(j));
        }
    }

    // In place, so the order of the runs matters.
    void apply_triangle(bool solves) const {
        const bool by_rows = a_.matrix.row_major,
                   is_unit = a_.structure == Structure::kUnitTriangular;
        const bool goes_back = a_.is_lower() != solves;
        const T sign = value_of<T>({solves ? -1.0 : 1.0});
        for (int64_t turn = 0; turn < runs_.count; ++turn) {
            const int64_t j = goes_back ? runs_.count - 1 - turn : turn;
            T &own = element<T>(y_, j);
            const auto beside_diagonal = [&] {
                by_rows ? add_to(own, row_sum(j, y_) * sign) : add_column(j, own * sign);
            };
            if (by_rows == solves) beside_diagonal();
            if (!is_unit) own = solves ? divided(own, diagonal(j)) : own * diagonal(j);
            if (by_rows != solves) beside_diagonal();
        }
    }

private:
    static void add_to(T &sum, T term) { sum = sum + term; }

    T at(int64_t i, int64_t j, bool as_row) const {
        const bool is_mirror = a_.is_hermitian() && as_row != a_.matrix.row_major;
        return conjugate_if_wanted(a_.matrix.conjugated != is_mirror,
                                   static_cast<const T *>(a_.matrix.data)[runs_.start(j) + i]);
    }
    T diagonal(int64_t j) const {
        T value = at(j, j, false);
        if constexpr (kIsComplex<T>) value.im = a_.is_hermitian() ? 0 : value.im;
        return value;
    }
    T row_sum(int64_t j, const Operand &x) const {
        T sum{};
        for (int64_t i = runs_.first(j), end = runs_.end(j); i < end; ++i)
            add_to(sum, element<T>(x, i) * at(i, j, true));
        return sum;
    }
    void add_column(int64_t j, T factor) const {
        for (int64_t i = runs_.first(j), end = runs_.end(j); i < end; ++i)
            add_to(element<T>(y_, i), at(i, j, false) * factor);
    }

    const Operation &operation_;
    const Operand &a_, &y_;
    const Runs runs_;
};

} // namespace

void scale(const Scalar &factor, const Operand &x) {
    with_sum_type(x.matrix.type, [&](auto zero) {
        using T = decltype(zero);
        if (x.is_read) return multiply(factor, x, zero);
        for_each_element<T>(x, [](T &value) { value = {}; });
    });
}

int64_t index_of_largest(const Operand &x) {
    return with_sum_type(x.matrix.type, [&](auto zero) {
        using T = decltype(zero);
        int64_t found = 0;
        auto largest = magnitude(element<T>(x, 0));
        for (int64_t i = 1; i < x.rows(); ++i)
            if (const auto size = magnitude(element<T>(x, i)); __builtin_expect(size > largest, 0))
                largest = size, found = i;
        return found;
    });
}

double wide_dot(const Operand &x, const Operand &y) {
    double sum = 0;
    for (int64_t i = 0; i < x.rows(); ++i)
        sum += double(element<float>(x, i)) * element<float>(y, i);
    return sum;
}

void complex_dot(const Operation &operation) {
    with_sum_type(operation.type, [&](auto zero) {
        using T = decltype(zero);
        if constexpr (kIsComplex<T>) {
            const auto widened = [](const Operand &x, int64_t i) {
                const T z = element<T>(x, i);
                return Complex<double>{z.re, x.matrix.conjugated ? -z.im : z.im};
            };
            Complex<double> sum{};
            for (int64_t i = 0; i < operation.a.rows(); ++i)
                sum = sum + widened(operation.b, i) * widened(operation.a, i);
            element<T>(operation.c, 0) = value_of<T>({sum.re, sum.im});
        }
    });
}

bool is_finite(const Operand &x) {
    return with_sum_type(x.matrix.type, [&](auto zero) {
        using Real = decltype(magnitude(zero));
        constexpr int parts = kIsComplex<decltype(zero)> ? 2 : 1;
        const Real *values = static_cast<const Real *>(x.matrix.data);
        if (x.is_general() && x.matrix.dense())
            return are_finite(values, parts * x.matrix.elements());
        const Runs runs = x.runs();
        for (int64_t j = 0; j < runs.count; ++j)
            if (!are_finite(values + parts * (runs.start(j) + runs.first(j)),
                            parts * (runs.end(j) - runs.first(j))))
                return false;
        return true;
    });
}

bool is_nan(const Operand &x) {
    return with_sum_type(x.matrix.type, [&](auto zero) {
        return std::isnan(magnitude(element<decltype(zero)>(x, 0)));
    });
}

bool has_extreme_diagonal(const Operand &triangle) {
    return any_odd_divisor(triangle, [](auto divisor) {
        const auto [re, im] = converted<Complex<double>>(divisor);
        return std::isfinite(re) && std::isfinite(im) && (re != 0 || im != 0);
    });
}

bool has_normal_diagonal(const Operand &triangle) {
    return !any_odd_divisor(triangle, [](auto) { return true; });
}

void apply_matrix(const Operation &operation) {
    with_sum_type(operation.type, [&](auto zero) {
        const RunByRun<decltype(zero)> walk(operation);
        if (operation.kind == Kind::kMatrixVector) return walk.multiply();
        walk.apply_triangle(operation.kind == Kind::kSolveVector);
    });
}

} // namespace blasgpu::cpu
