// Arithmetic on arrays, element by element: the problem, and what becomes of one pair of values.
// The functions are constexpr so that kernels can call them too.
#pragma once

#include <cmath>

#include "base/problems/gemm.hpp"

namespace blasgpu {

// d = (alpha a) op (beta b). The three are column-major, with d's shortest stride first. An empty
// input stands for ones.
struct Elementwise {
    blasgpu_operator op;
    Scalar alpha, beta;
    Matrix a, b, d;

    // Otherwise the work is done in double precision.
    bool has_one_type() const {
        const auto is_like_d = [&](const Matrix &x) { return x.empty() || x.type == d.type; };
        return is_like_d(a) && is_like_d(b) && !is_half(d.type);
    }
    bool overwrites(const Matrix &input) const {
        return !input.empty() && !same_elements(input, d) && may_overlap(input, d);
    }
};

template <class Real>
constexpr Real times(Real factor, Real x) {
    return factor * x;
}

// A real factor scales each part by itself, so that an infinite part leaves the other as it is.
template <class Real>
constexpr Complex<Real> times(Complex<Real> factor, Complex<Real> x) {
    if (factor.im == 0) return {factor.re * x.re, factor.re * x.im};
    return {factor.re * x.re - factor.im * x.im, factor.re * x.im + factor.im * x.re};
}

template <class Real>
constexpr Real apply(blasgpu_operator op, Real x, Real y) {
    switch (op) {
    case BLASGPU_ADD: return x + y;
    case BLASGPU_MULTIPLY: return x * y;
    case BLASGPU_DIVIDE: return x / y;
    case BLASGPU_MAXIMUM: return x >= y || x != x ? x : y;
    case BLASGPU_MAXIMUM_NUMBER: return x >= y || y != y ? x : y;
    default: return std::sqrt(x);
    }
}

// Smith's method, which does not square the divisor's parts.
template <class Real>
constexpr Complex<Real> quotient(Complex<Real> x, Complex<Real> y) {
    if (y.im == 0) return {x.re / y.re, x.im / y.re};
    if (std::fabs(y.re) < std::fabs(y.im)) x = {x.im, -x.re}, y = {y.im, -y.re};
    const Real ratio = y.im / y.re, divisor = y.re + y.im * ratio;
    return {(x.re + x.im * ratio) / divisor, (x.im - x.re * ratio) / divisor};
}

template <class Real>
constexpr Complex<Real> apply(blasgpu_operator op, Complex<Real> x, Complex<Real> y) {
    switch (op) {
    case BLASGPU_ADD: return {x.re + y.re, x.im + y.im};
    case BLASGPU_MULTIPLY: return y.im == 0 ? times(y, x) : times(x, y);
    case BLASGPU_DIVIDE: return quotient(x, y);
    default: return {apply(op, x.re, y.re), 0}; // for real values that were widened
    }
}

template <class Real>
constexpr Real conjugate_if_wanted(bool, Real x) {
    return x;
}

template <class Real>
constexpr Complex<Real> conjugate_if_wanted(bool wanted, Complex<Real> x) {
    return {x.re, wanted ? -x.im : x.im};
}

// An input without the repeats that its strides of 0 stand for.
inline Matrix without_repeats(Matrix x) {
    if (x.step == 0) x.rows = 1;
    if (x.ld == 0) x.cols = 1;
    return x.tidied();
}

// A dense copy of without_repeats(x), with the shape of x again.
inline Matrix with_repeats_of(const Matrix &x, Matrix copy) {
    copy.rows = x.rows, copy.cols = x.cols;
    if (x.step == 0) copy.step = 0;
    if (x.ld == 0) copy.ld = 0;
    return copy;
}

} // namespace blasgpu
