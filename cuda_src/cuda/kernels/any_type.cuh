// Elements whose type is told at run time, which costs little beside the wait for memory. They need
// only the alignment of a real part.
#pragma once

#include "base/problems/gemm.hpp"
#include "cuda/kernels/numbers.cuh"

namespace blasgpu::cuda {

// The GPU's conversions of half types drop the sign of a NaN.
__device__ inline float signed_like(uint16_t bits, float value) {
    return __uint_as_float(__float_as_uint(value) | (bits & 0x8000u) << 16);
}
template <class Real>
__device__ uint16_t bits_signed_like(Real value, uint16_t bits) {
    return bits | (signbit(value) ? 0x8000 : 0);
}

template <class Real>
using ComplexOf = std::conditional_t<sizeof(Real) == 4, ComplexFloat, ComplexDouble>;

template <class Real = double, class T>
__device__ ComplexOf<Real> widened(T value) {
    if constexpr (std::is_same_v<T, Half>)
        return {signed_like(value.bits, __half2float(__ushort_as_half(value.bits))), 0};
    else if constexpr (std::is_same_v<T, BFloat16>)
        return {__bfloat162float(__ushort_as_bfloat16(value.bits)), 0};
    else if constexpr (std::is_arithmetic_v<T>)
        return {Real(value), 0};
    else
        return {Real(value.re), Real(value.im)};
}

// Calls `body` with a function that turns a complex value into an element of this type.
template <class Real = double, class Body>
__device__ void with_narrowing(blasgpu_type type, Body body) {
    using Wide = ComplexOf<Real>;
    switch (type) {
    case BLASGPU_TYPE_F64: return body([](Wide z) { return double(z.x); });
    case BLASGPU_TYPE_F16:
        return body(
            [](Wide z) { return Half{bits_signed_like(z.x, __half_as_ushort(__half(z.x)))}; });
    case BLASGPU_TYPE_BF16:
        return body([](Wide z) {
            return BFloat16{bits_signed_like(z.x, __bfloat16_as_ushort(__nv_bfloat16(z.x)))};
        });
    case BLASGPU_TYPE_COMPLEX_F32:
        return body([](Wide z) { return Complex<float>{float(z.x), float(z.y)}; });
    case BLASGPU_TYPE_COMPLEX_F64: return body([](Wide z) { return Complex<double>{z.x, z.y}; });
    default: return body([](Wide z) { return float(z.x); });
    }
}

__device__ inline ComplexDouble read(const void *data, blasgpu_type type, int64_t index) {
    return with_type(type, [&](auto element) {
        return widened(static_cast<const decltype(element) *>(data)[index]);
    });
}

__device__ inline void write(void *data, blasgpu_type type, int64_t index, ComplexDouble value) {
    with_narrowing(type, [&](auto narrowed) {
        static_cast<decltype(narrowed(value)) *>(data)[index] = narrowed(value);
    });
}

__device__ inline ComplexDouble read(const Scalar &scalar) {
    if (!scalar.on_device) return {scalar.re, scalar.im};
    return conjugate_if(scalar.conjugated, read(scalar.on_device, scalar.type, 0));
}

} // namespace blasgpu::cuda
