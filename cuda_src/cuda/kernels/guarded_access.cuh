// Loads and stores of global memory that happen only if `wanted`, with no branch. Given an `if`,
// the compiler would branch around each, and work out each address from the start.
#pragma once

#include <cstdint>
#include <type_traits>

namespace blasgpu::cuda {

#define BLASGPU_IF(operand, instruction)                                                           \
    "{ .reg .pred wanted; setp.ne.b32 wanted, " operand ", 0; @wanted " instruction "; }"

template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) <= 2, uint16_t,
    std::conditional_t<sizeof(T) == 4, uint32_t,
                       std::conditional_t<sizeof(T) == 8, uint64_t, ulonglong2>>>;

// Gives 0 if it is not wanted.
template <class T>
__device__ T load_if(bool wanted, const T *from) {
    const int flag = wanted;
    BitsOf<T> bits{};
    // clang-format off
    if constexpr (sizeof(T) == 1)
        asm volatile(BLASGPU_IF("%2", "ld.global.u8 %0, [%1]") : "+h"(bits) : "l"(from), "r"(flag));
    else if constexpr (sizeof(T) == 2)
        asm volatile(BLASGPU_IF("%2", "ld.global.b16 %0, [%1]") : "+h"(bits) : "l"(from), "r"(flag));
    else if constexpr (sizeof(T) == 4)
        asm volatile(BLASGPU_IF("%2", "ld.global.b32 %0, [%1]") : "+r"(bits) : "l"(from), "r"(flag));
    else if constexpr (sizeof(T) == 8)
        asm volatile(BLASGPU_IF("%2", "ld.global.b64 %0, [%1]") : "+l"(bits) : "l"(from), "r"(flag));
    else
        asm volatile(BLASGPU_IF("%3", "ld.global.v2.b64 {%0, %1}, [%2]")
                     : "+l"(bits.x), "+l"(bits.y) : "l"(from), "r"(flag));
    // clang-format on
    return reinterpret_cast<const T &>(bits);
}

// The same, for doubles or pairs of them, and it brings their whole 128 bytes into the L2 cache.
template <class T>
__device__ T load_ahead_if(bool wanted, const T *from) {
#if __CUDA_ARCH__ >= 750
    const int flag = wanted;
    T value{};
    // clang-format off
    if constexpr (sizeof(T) == 8)
        asm volatile(BLASGPU_IF("%2", "ld.global.L2::128B.f64 %0, [%1]")
                     : "+d"(value) : "l"(from), "r"(flag));
    else
        asm volatile(BLASGPU_IF("%3", "ld.global.L2::128B.v2.f64 {%0, %1}, [%2]")
                     : "+d"(value.x), "+d"(value.y) : "l"(from), "r"(flag));
    // clang-format on
    return value;
#else
    return load_if(wanted, from);
#endif
}

// As load_if, where a complex value may have only the alignment of a part.
template <class T>
__device__ T load_parts_if(bool wanted, const T *from) {
    if constexpr (std::is_arithmetic_v<T>) {
        return load_if(wanted, from);
    } else {
        using Part = std::conditional_t<sizeof(T) == 8, float, double>;
        const auto *parts = reinterpret_cast<const Part *>(from);
        return {load_if(wanted, parts), load_if(wanted, parts + 1)};
    }
}

template <class T>
__device__ void store_if(bool wanted, T *to, T value) {
    const int flag = wanted;
    const BitsOf<T> bits =
        reinterpret_cast<const std::conditional_t<sizeof(T) == 1, uint8_t, BitsOf<T>> &>(value);
    // clang-format off
    if constexpr (sizeof(T) == 1)
        asm volatile(BLASGPU_IF("%2", "st.global.u8 [%0], %1") :: "l"(to), "h"(bits), "r"(flag));
    else if constexpr (sizeof(T) == 2)
        asm volatile(BLASGPU_IF("%2", "st.global.b16 [%0], %1") :: "l"(to), "h"(bits), "r"(flag));
    else if constexpr (sizeof(T) == 4)
        asm volatile(BLASGPU_IF("%2", "st.global.b32 [%0], %1") :: "l"(to), "r"(bits), "r"(flag));
    else if constexpr (sizeof(T) == 8)
        asm volatile(BLASGPU_IF("%2", "st.global.b64 [%0], %1") :: "l"(to), "l"(bits), "r"(flag));
    else
        asm volatile(BLASGPU_IF("%3", "st.global.v2.b64 [%0], {%1, %2}")
                     :: "l"(to), "l"(bits.x), "l"(bits.y), "r"(flag));
    // clang-format on
}

#undef BLASGPU_IF

} // namespace blasgpu::cuda
