// The types in which an array's elements may be stored.
#pragma once

#include <cstdint>

#include "blasgpu.h"

namespace blasgpu {

constexpr blasgpu_type kLastType = BLASGPU_TYPE_BOOL;

// IEEE binary16, for which C++17 has no type.
struct Half {
    uint16_t bits;
};

// The upper half of a float.
struct BFloat16 {
    uint16_t bits;
};

template <class Real>
struct Complex {
    Real re, im;
};

// Calls `body` with a value of the C++ type that stands for `type`. A bool is read as a byte.
template <class Body>
constexpr auto with_type(blasgpu_type type, Body body) {
    switch (type) {
    case BLASGPU_TYPE_F64: return body(double{});
    case BLASGPU_TYPE_F16: return body(Half{});
    case BLASGPU_TYPE_I8: return body(int8_t{});
    case BLASGPU_TYPE_BOOL:
    case BLASGPU_TYPE_U8: return body(uint8_t{});
    case BLASGPU_TYPE_I16: return body(int16_t{});
    case BLASGPU_TYPE_U16: return body(uint16_t{});
    case BLASGPU_TYPE_I32: return body(int32_t{});
    case BLASGPU_TYPE_U32: return body(uint32_t{});
    case BLASGPU_TYPE_I64: return body(int64_t{});
    case BLASGPU_TYPE_U64: return body(uint64_t{});
    case BLASGPU_TYPE_BF16: return body(BFloat16{});
    case BLASGPU_TYPE_COMPLEX_F32: return body(Complex<float>{});
    case BLASGPU_TYPE_COMPLEX_F64: return body(Complex<double>{});
    default: return body(float{});
    }
}

// The same, for an element that is to be written.
template <class Body>
constexpr auto with_output_type(blasgpu_type type, Body body) {
    return type == BLASGPU_TYPE_BOOL ? body(bool{}) : with_type(type, body);
}

constexpr int64_t size_of(blasgpu_type type) {
    return with_type(type, [](auto value) { return int64_t(sizeof value); });
}

constexpr bool is_complex(blasgpu_type type) {
    return type == BLASGPU_TYPE_COMPLEX_F32 || type == BLASGPU_TYPE_COMPLEX_F64;
}

constexpr bool is_half(blasgpu_type type) {
    return type == BLASGPU_TYPE_F16 || type == BLASGPU_TYPE_BF16;
}

constexpr bool is_signed_integer(blasgpu_type type) {
    return type == BLASGPU_TYPE_I8 || type == BLASGPU_TYPE_I16 || type == BLASGPU_TYPE_I32 ||
           type == BLASGPU_TYPE_I64;
}

constexpr bool is_integer(blasgpu_type type) {
    return (type >= BLASGPU_TYPE_I8 && type <= BLASGPU_TYPE_U64) || type == BLASGPU_TYPE_BOOL;
}

// Whether it can be the compute type of a product, or the type of its result.
constexpr bool serves_as_output(blasgpu_type type) {
    return type == BLASGPU_TYPE_F32 || type == BLASGPU_TYPE_F64 || is_half(type) ||
           is_complex(type);
}

// What C asks of an element's address.
constexpr int64_t alignment_of(blasgpu_type type) {
    return is_complex(type) ? size_of(type) / 2 : size_of(type);
}

constexpr bool is_double(blasgpu_type type) {
    return type == BLASGPU_TYPE_F64 || type == BLASGPU_TYPE_COMPLEX_F64;
}

// Whether one float, or two for a complex type, can hold each of its values.
constexpr bool fits_in_floats(blasgpu_type type) {
    return alignment_of(type) <= (is_integer(type) ? 2 : 4);
}

// Whether results of this type keep no more digits than a float has.
constexpr bool rounds_to_floats(blasgpu_type type) { return !is_integer(type) && !is_double(type); }

// The type of the sums and of alpha and beta, for a compute type.
constexpr blasgpu_type sum_type_of(blasgpu_type type) {
    return is_half(type) ? BLASGPU_TYPE_F32 : type;
}

// How many multiply-adds of floats a CPU does in the time of one in this compute type.
constexpr int cost_in_floats(blasgpu_type type) {
    return (is_complex(type) ? 4 : 1) * (is_double(type) ? 2 : 1);
}

} // namespace blasgpu
