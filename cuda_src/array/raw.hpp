// Elements as bits, which serves the verbs that only move or compare them.
#pragma once

#include <cstring>

#include "base/types.hpp"

namespace blasgpu {

// On a GPU an element is aligned. On the host it may not be.
template <class T>
constexpr T element_at(const void *data, int64_t offset) {
#ifdef __CUDA_ARCH__
    return static_cast<const T *>(data)[offset];
#else
    T value{};
    std::memcpy(&value, static_cast<const char *>(data) + offset * int64_t(sizeof value),
                sizeof value);
    return value;
#endif
}

template <class T>
constexpr void set_element(void *data, int64_t offset, T value) {
#ifdef __CUDA_ARCH__
    static_cast<T *>(data)[offset] = value;
#else
    std::memcpy(static_cast<char *>(data) + offset * int64_t(sizeof value), &value, sizeof value);
#endif
}

// Calls `body` with a value that has the size and the alignment of `type`.
template <class Body>
constexpr auto with_bits(blasgpu_type type, Body body) {
    if (type == BLASGPU_TYPE_COMPLEX_F32) return body(Complex<uint32_t>{});
    switch (size_of(type)) {
    case 1: return body(uint8_t{});
    case 2: return body(uint16_t{});
    case 4: return body(uint32_t{});
    case 8: return body(uint64_t{});
    default: return body(Complex<uint64_t>{});
    }
}

} // namespace blasgpu
