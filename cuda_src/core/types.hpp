// The types in which an array's elements may be stored.
#pragma once

#include <cstdint>

#include "blasgpu.h"

namespace blasgpu {

constexpr blasgpu_type kLastType = BLASGPU_TYPE_U64;

// IEEE binary16, for which C++17 has no type.
struct Half {
    uint16_t bits;

    constexpr operator float() const {
        const uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
        // In units of 2^-24, the smallest subnormal.
        const float finite =
            exponent == 0 ? fraction : (1024 + fraction) * float(1 << (exponent - 1));
        const float special = fraction ? __builtin_nanf("") : __builtin_inff();
        const float magnitude = exponent == 31 ? special : finite * 0x1p-24f;
        return bits >> 15 ? -magnitude : magnitude;
    }
};

// Calls `body` with a value of the C++ type that stands for `type`.
template <class Body>
constexpr auto with_type(blasgpu_type type, Body body) {
    switch (type) {
    case BLASGPU_TYPE_F64: return body(double{});
    case BLASGPU_TYPE_F16: return body(Half{});
    case BLASGPU_TYPE_I8: return body(int8_t{});
    case BLASGPU_TYPE_U8: return body(uint8_t{});
    case BLASGPU_TYPE_I16: return body(int16_t{});
    case BLASGPU_TYPE_U16: return body(uint16_t{});
    case BLASGPU_TYPE_I32: return body(int32_t{});
    case BLASGPU_TYPE_U32: return body(uint32_t{});
    case BLASGPU_TYPE_I64: return body(int64_t{});
    case BLASGPU_TYPE_U64: return body(uint64_t{});
    default: return body(float{});
    }
}

constexpr int64_t size_of(blasgpu_type type) {
    return with_type(type, [](auto value) { return int64_t(sizeof value); });
}

constexpr bool serves_as_output(blasgpu_type type) {
    return type == BLASGPU_TYPE_F32 || type == BLASGPU_TYPE_F64;
}

} // namespace blasgpu
