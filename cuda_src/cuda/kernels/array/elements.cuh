// Elements of any type, to and from the type V in which a verb works: a 64-bit integer, a double
// or a complex double.
#pragma once

#include "array/functors/complex.hpp"
#include "array/view.hpp"
#include "base/integers.hpp"
#include "cuda/kernels/any_type.cuh"

namespace blasgpu::cuda {

// Takes the leading bytes, so the real part of a complex number. What is missing becomes 0.
template <class To, class From>
__device__ To as(From from) {
    To to{};
    memcpy(&to, &from, std::min(sizeof to, sizeof from));
    return to;
}

// Calls `body` with a function from an offset to that element's value.
template <class V, class Body>
__device__ void with_reader(const void *data, blasgpu_type type, Body body) {
    with_type(type, [&](auto zero) {
        [[maybe_unused]] const auto *elements = static_cast<const decltype(zero) *>(data);
        if constexpr (!std::is_integral_v<V>)
            body([=](int64_t offset) { return as<V>(widened(elements[offset])); });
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
    with_narrowing(type, [&](auto narrowed) {
        auto *elements = static_cast<decltype(narrowed({})) *>(data);
        body([=](int64_t offset, V x) { elements[offset] = narrowed(widened(x)); });
    });
}

// For kernels that take one element at a time.
struct Elements {
    explicit Elements(const View &x) : data(x.data), type(x.type), conjugated(x.conjugated) {}

    template <class V>
    __device__ V get(int64_t offset) const {
        V value{};
        with_reader<V>(data, type, [&](auto read) { value = read(offset); });
        return conjugate_if_wanted(conjugated, value);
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
