// Arithmetic that lets a kernel be written once over its element type.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "base/types.hpp"

namespace blasgpu::cuda {

// x is the real part. Unlike Complex, these are aligned to their size, and load in one piece.
using ComplexFloat = float2;
using ComplexDouble = double2;

template <class T>
constexpr bool kIsComplex = std::is_same_v<T, ComplexFloat> || std::is_same_v<T, ComplexDouble>;
template <class T>
constexpr bool kIsHalf = sizeof(T) == 2;

template <class T>
using SumOf = std::conditional_t<kIsHalf<T>, float, T>;
template <class T>
using DoubleOf = std::conditional_t<kIsComplex<T>, ComplexDouble, double>;

// The type of a real or imaginary part.
template <class T>
using PartOf = std::conditional_t<std::is_same_v<T, ComplexFloat>, float,
                                  std::conditional_t<kIsComplex<T>, double, T>>;

// Elements in 16 bytes, which is the widest load.
template <class T>
constexpr int kVectorLength = 16 / sizeof(T);

// Four adjacent elements, which move in the widest loads.
template <class T>
struct alignas(kIsHalf<T> ? 8 : 16) Four {
    T at[4];
};

// Calls `body` with the name and a value of each compute type.
template <class Body>
void for_each_compute_type(Body body) {
    body(BLASGPU_TYPE_F32, float{});
    body(BLASGPU_TYPE_F64, double{});
    body(BLASGPU_TYPE_COMPLEX_F32, ComplexFloat{});
    body(BLASGPU_TYPE_COMPLEX_F64, ComplexDouble{});
    body(BLASGPU_TYPE_F16, __half{});
    body(BLASGPU_TYPE_BF16, __nv_bfloat16{});
}

template <class Body>
void with_compute_type(blasgpu_type wanted, Body body) {
    for_each_compute_type([&](blasgpu_type type, auto value) {
        if (type == wanted) body(value);
    });
}

template <class T>
bool is_type(blasgpu_type type) {
    bool same = false;
    with_compute_type(type, [&](auto value) { same = std::is_same_v<decltype(value), T>; });
    return same;
}

template <class T>
__host__ __device__ T number(double re, double im = 0) {
    if constexpr (kIsComplex<T>)
        return {decltype(T::x)(re), decltype(T::x)(im)};
    else
        return T(re);
}

template <class To, class From>
__device__ To convert(From value) {
    if constexpr (kIsComplex<From>)
        return {decltype(To::x)(value.x), decltype(To::x)(value.y)};
    else
        return To(value);
}

template <class T>
__device__ bool is_zero(T value) {
    if constexpr (kIsComplex<T>)
        return value.x == 0 && value.y == 0;
    else
        return value == 0;
}

template <class T>
__device__ bool is_one(T value) {
    if constexpr (kIsComplex<T>)
        return value.x == 1 && value.y == 0;
    else
        return value == 1;
}

template <class T>
__device__ T conjugate_if(bool wanted, T value) {
    if constexpr (kIsComplex<T>) value.y = wanted ? -value.y : value.y;
    return value;
}

template <class T>
__device__ T real_if(bool wanted, T value) {
    if constexpr (kIsComplex<T>) value.y = wanted ? 0 : value.y;
    return value;
}

template <class T>
__device__ T negate(T value) {
    if constexpr (kIsComplex<T>)
        return {-value.x, -value.y};
    else
        return -value;
}

// ReLU, which keeps NaN.
template <class T>
__device__ T rectified(T value) {
    if constexpr (kIsComplex<T>)
        return {rectified(value.x), value.y};
    else
        return value < 0 ? 0 : value;
}

// BLAS's cheap measure: |re| + |im|.
template <class T>
__device__ PartOf<T> magnitude(T value) {
    if constexpr (kIsComplex<T>)
        return ::fabs(value.x) + ::fabs(value.y);
    else
        return ::fabs(value);
}

template <class T>
__device__ T add(T a, T b) {
    if constexpr (kIsComplex<T>)
        return {a.x + b.x, a.y + b.y};
    else
        return a + b;
}

template <class T>
__device__ T multiply_add(T a, T b, T c) {
    if constexpr (kIsComplex<T>)
        return {::fma(-a.y, b.y, ::fma(a.x, b.x, c.x)), ::fma(a.y, b.x, ::fma(a.x, b.y, c.y))};
    else
        return ::fma(a, b, c);
}

// For alpha and beta. A real factor leaves the parts apart, so Inf in one is not NaN in the other.
template <class T>
__device__ T scale_add(T factor, T value, T c) {
    if constexpr (kIsComplex<T>) {
        if (factor.y == 0) return {::fma(factor.x, value.x, c.x), ::fma(factor.x, value.y, c.y)};
    }
    return multiply_add(factor, value, c);
}

// Adding -0 changes nothing, not even the sign of a zero.
template <class T>
__device__ T scale(T factor, T value) {
    return scale_add(factor, value, number<T>(-0.0, -0.0));
}

} // namespace blasgpu::cuda
