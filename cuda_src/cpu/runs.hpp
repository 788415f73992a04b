// Evenly spaced elements of any type, to and from a block of values that stays in the cache.
#pragma once

#include "array/functors/complex.hpp"
#include "array/raw.hpp"
#include "array/view.hpp"
#include "base/elements.hpp"

namespace blasgpu::cpu {

constexpr int64_t kRunLength = 256;

template <class V>
[[gnu::noinline]] void load_run(const View &x, int64_t offset, int64_t step, int64_t count,
                                V *values) {
    with_type(x.type, [&, data = x.data, conjugated = x.conjugated](auto element) {
        using T = decltype(element);
        if constexpr (std::is_integral_v<V> ? std::is_integral_v<T>
                                            : kIsComplex<V> || !kIsComplex<T>) {
            const auto load = [=](int64_t stride) {
                for (int64_t i = 0; i < count; ++i)
                    values[i] = conjugate_if_wanted(
                        conjugated, converted<V>(element_at<T>(data, offset + i * stride)));
            };
            step == 1 ? load(1) : load(step); // the first in vectors
        }
    });
}

template <class V>
[[gnu::noinline]] void store_run(const View &out, int64_t offset, int64_t step, int64_t count,
                                 const V *values) {
    with_output_type(out.type, [&, data = out.data](auto element) {
        using T = decltype(element);
        if constexpr (!kIsComplex<V> || kIsComplex<T> || std::is_same_v<T, bool>)
            for (int64_t i = 0; i < count; ++i)
                set_element(data, offset + i * step, converted<T>(values[i]));
    });
}

} // namespace blasgpu::cpu
