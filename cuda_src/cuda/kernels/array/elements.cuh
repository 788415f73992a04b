// Elements of any type, to and from the type V in which a verb works: a 64-bit integer, or a real
// or complex value in either precision.
#pragma once

#include "array/functors/complex.hpp"
#include "array/view.hpp"
#include "base/integers.hpp"
#include "cuda/kernels/any_type.cuh"
#include "cuda/kernels/guarded_access.cuh"

namespace blasgpu::cuda {

// Takes the leading bytes, so the real part of a complex number. What is missing becomes 0.
template <class To, class From>
__device__ To as(From from) {
    To to{};
    memcpy(&to, &from, std::min(sizeof to, sizeof from));
    return to;
}

template <class V>
using RealOf = std::conditional_t<alignof(V) == 4, float, double>;

// Calls `body` with a function from an offset to that element's value.
template <class V, class Body>
__device__ void with_reader(const void *data, blasgpu_type type, Body body) {
    with_type(type, [&](auto zero) {
        [[maybe_unused]] const auto *elements = static_cast<const decltype(zero) *>(data);
        if constexpr (!std::is_integral_v<V>)
            body([=](int64_t offset) { return as<V>(widened<RealOf<V>>(elements[offset])); });
        else if constexpr (std::is_integral_v<decltype(zero)>)
            body([=](int64_t offset) { return V(elements[offset]); });
    });
}

// Calls `body` with a function that takes an offset and the value to store there.
template <class V, class Body>
__device__ void with_writer(void *data, blasgpu_type type, Body body) {
    if (is_integer(type))
        return with_output_type(type, [&](auto zero) {
            using T = decltype(zero);
            if constexpr (std::is_integral_v<T>)
                body([=](int64_t offset, V x) {
                    static_cast<T *>(data)[offset] = to_integer<T>(x);
                });
        });
    with_narrowing<RealOf<V>>(type, [&](auto narrowed) {
        auto *elements = static_cast<decltype(narrowed({})) *>(data);
        body([=](int64_t offset, V x) { elements[offset] = narrowed(widened<RealOf<V>>(x)); });
    });
}

// An array whose type is told at run time.
struct Elements {
    explicit Elements(const View &x) : data(x.data), type(x.type), conjugated(x.conjugated) {}

    template <class V>
    __device__ V get(int64_t offset) const {
        V value{};
        with_reader<V>(data, type, [&](auto read) { value = read(offset); });
        return conjugate_if_wanted(conjugated, value);
    }
    // Fills `values` with `count` evenly spaced elements, and then zeros. For the usual types, all
    // the loads are under way before the first is needed.
    template <class V, int Most>
    __device__ void get_batch(int64_t offset, int64_t step, int count, V (&values)[Most]) const {
        const auto get_all = [&](auto zero) {
            decltype(zero) loaded[Most];
            const auto *next = static_cast<const decltype(zero) *>(data) + offset;
#pragma unroll
            for (int e = 0; e < Most; ++e, next += step) loaded[e] = load_parts_if(e < count, next);
#pragma unroll
            for (int e = 0; e < Most; ++e)
                if constexpr (std::is_arithmetic_v<V>)
                    values[e] = V(loaded[e]);
                else
                    values[e] = conjugate_if_wanted(conjugated, V{loaded[e].re, loaded[e].im});
        };
        if constexpr (std::is_integral_v<V>) {
            if (type == BLASGPU_TYPE_I32) return get_all(int32_t{});
            if (type == BLASGPU_TYPE_I64) return get_all(int64_t{});
        } else if constexpr (std::is_floating_point_v<V>) {
            if (type == BLASGPU_TYPE_F32) return get_all(float{});
            if constexpr (sizeof(V) == 8)
                if (type == BLASGPU_TYPE_F64) return get_all(double{});
        } else {
            if (type == BLASGPU_TYPE_COMPLEX_F32) return get_all(Complex<float>{});
            if constexpr (sizeof(V) == 16)
                if (type == BLASGPU_TYPE_COMPLEX_F64) return get_all(Complex<double>{});
        }
        if constexpr (std::is_arithmetic_v<V>)
            if (type == BLASGPU_TYPE_BOOL || type == BLASGPU_TYPE_U8) return get_all(uint8_t{});
        // They enter at the last place, since an index that varies would move them out of the
        // registers.
#pragma unroll 1
        for (int turn = 0; turn < Most; ++turn, offset += step) {
#pragma unroll
            for (int e = 1; e < Most; ++e) values[e - 1] = values[e];
            values[Most - 1] = turn < count ? get<V>(offset) : V{};
        }
    }
    template <class V>
    __device__ void set(int64_t offset, V value) const {
        with_writer<V>(data, type, [&](auto write) { write(offset, value); });
    }

    void *data;
    blasgpu_type type;
    bool conjugated;
};

} // namespace blasgpu::cuda
