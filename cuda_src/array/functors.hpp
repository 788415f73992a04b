// What each row of routines/operators.py does to one element. T is float, double or a Complex of
// either, as far as the row allows. They are constexpr so that the GPU and the CPU share them.
#pragma once

#include "array/complex.hpp"
#include "array/exponential.hpp"

namespace blasgpu::functors {

template <class T>
constexpr T add(T x, T y) {
    return x + y;
}

template <class T>
constexpr T subtract(T x, T y) {
    return x - y;
}

template <class T>
constexpr T multiply(T x, T y) {
    return x * y;
}

template <class T>
constexpr T divide(T x, T y) {
    return x / y;
}

template <class T>
constexpr T maximum(T x, T y) {
    return (x >= y) | (x != x) ? x : y;
}

template <class T>
constexpr T maximum_number(T x, T y) {
    return (x >= y) | (y != y) ? x : y;
}

template <class T>
constexpr T negate(T x) {
    return -x;
}

template <class T>
constexpr T copy(T x) {
    return x;
}

template <class T>
constexpr T square_root(T x) {
    return std::sqrt(x);
}

template <class T>
constexpr auto absolute(T x) {
    return modulus(x);
}

template <class T>
constexpr T exp(T x) {
    return exponential(x);
}

template <class T>
constexpr T log(T x) {
    return std::log(x);
}

template <class Real>
constexpr Real sign(Real x) {
    return x > 0 ? Real(1) : x < 0 ? Real(-1) : x;
}

template <class Real>
constexpr Complex<Real> sign(Complex<Real> x) {
    const Real length = modulus(x);
    return length == 0 ? x : Complex<Real>{x.re / length, x.im / length};
}

template <class Real>
constexpr Real mask(Real x, Real y) {
    return y == 0 ? Real(0) : x;
}

template <class Real>
constexpr Complex<Real> mask(Complex<Real> x, Complex<Real> y) {
    return (y.re == 0) & (y.im == 0) ? Complex<Real>{0, 0} : x;
}

} // namespace blasgpu::functors
