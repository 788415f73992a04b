#include "cpu/loops.hpp"

#include <cmath>

#include "core/elements.hpp"

namespace blasgpu::cpu {
namespace {

template <class T>
T &element(const Operand &vector, int64_t index) {
    return static_cast<T *>(vector.matrix.data)[index * vector.matrix.step];
}

template <class T, class Visit>
void for_each_element(const Operand &x, Visit visit) {
    const Runs runs = x.runs();
    for (int64_t j = 0; j < runs.count; ++j) {
        T *const run = static_cast<T *>(x.matrix.data) + runs.start(j);
        for (int64_t i = runs.first(j), end = runs.end(j); i < end; ++i)
            visit(run[i * x.matrix.step]);
    }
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

bool is_finite(const Operand &x) {
    return with_sum_type(x.matrix.type, [&](auto zero) {
        using T = decltype(zero);
        int finite = 1;
        for_each_element<T>(x, [&](T value) { finite &= std::isfinite(magnitude(value)); });
        return finite != 0;
    });
}

} // namespace blasgpu::cpu
