// An operator on arrays of any rank and strides. It is compiled for each group of operators.
#pragma once

#include "array/map.hpp"
#include "cuda/kernels/array/elements.cuh"
#include "cuda/kernels/array/tiles.cuh"

namespace blasgpu::cuda::mapping {

template <class V>
using Aligned = std::conditional_t<std::is_arithmetic_v<V>, V, ComplexOf<RealOf<V>>>;

// Where all arrays but bools have the type T, and are aligned to its size.
template <class T>
struct OneType {
    using Value = std::conditional_t<kIsComplex<T>, Complex<PartOf<T>>, T>;
    using Number = Factor<T>;

    static Number number_of(const Term &term) { return Number(term.factor); }
    __device__ static Value get(const Number &number) { return as<Value>(number.get()); }
    // A bool is loaded as bits and converted here, so that no later load waits for it.
    __device__ static Value settled(const Array &x, Value loaded) {
        if (x.type != BLASGPU_TYPE_BOOL) return conjugate_if_wanted(x.conjugated, loaded);
        return as<unsigned>(loaded) ? as_value<Value>(1) : Value{};
    }
    __device__ static void load(const Array &x, int64_t first, const bool (&exists)[kEach],
                                Value (&values)[kEach]) {
        const auto load_all = [&](const auto *next) {
#pragma unroll
            for (int e = 0; e < kEach; ++e, next += x.hop)
                values[e] = as<Value>(load_if(exists[e], next));
        };
        if (x.type == BLASGPU_TYPE_BOOL) return load_all(static_cast<uint8_t *>(x.data) + first);
        load_all(static_cast<T *>(x.data) + first);
    }
    __device__ static void store(const Array &x, int64_t first, const bool (&exists)[kEach],
                                 Value (&values)[kEach]) {
        const auto store_all = [&](auto *next, auto converted) {
#pragma unroll
            for (int e = 0; e < kEach; ++e, next += x.hop)
                store_if(exists[e], next, converted(values[e]));
        };
        if (x.type == BLASGPU_TYPE_BOOL)
            return store_all(static_cast<uint8_t *>(x.data) + first,
                             [](Value value) { return uint8_t(is_nonzero(value)); });
        store_all(static_cast<T *>(x.data) + first, [](Value value) { return as<T>(value); });
    }
};

template <class V>
struct AnyTypes {
    using Value = V;
    static constexpr bool kIsSingle = std::is_same_v<RealOf<V>, float>;
    using Number = std::conditional_t<std::is_integral_v<V>, V,
                                      std::conditional_t<kIsSingle, Factor<Aligned<V>>, Scalar>>;

    static Number number_of(const Term &term) {
        if constexpr (std::is_integral_v<V>)
            return term.whole.value_or(1);
        else
            return Number(term.factor);
    }
    __device__ static Value get(const Number &number) {
        if constexpr (std::is_integral_v<V>)
            return number;
        else if constexpr (kIsSingle)
            return as<Value>(number.get());
        else
            return as<Value>(read(number));
    }
    __device__ static Value settled(const Array &x, Value loaded) {
        return conjugate_if_wanted(x.conjugated, loaded);
    }
    __device__ static void load(const Array &x, int64_t first, const bool (&exists)[kEach],
                                Value (&values)[kEach]) {
        with_reader<Value>(x.data, x.type, [&](auto read) {
#pragma unroll
            for (int e = 0; e < kEach; ++e) values[e] = read(exists[e] ? first + e * x.hop : 0);
        });
    }
    __device__ static void store(const Array &x, int64_t first, const bool (&exists)[kEach],
                                 Value (&values)[kEach]) {
        with_writer<Value>(x.data, x.type, [&](auto write) {
#pragma unroll
            for (int e = 0; e < kEach; ++e)
                if (exists[e]) write(first + e * x.hop, values[e]);
        });
    }
};

template <class Types>
struct Input {
    typename Types::Number factor;
    bool is_scaled; // since even a factor of 1 would change the bits of a NaN
    Array array;
};

template <class Types, class Cut>
__device__ void load(const Input<Types> &input, int array, const Places<Cut> &places,
                     typename Types::Value (&values)[kEach]) {
    const Array &x = input.array;
    if (x.data) Types::load(x, places.first(x, array), places.exists, values);
}

template <class Types>
__device__ void scale(const Input<Types> &input, typename Types::Value (&values)[kEach]) {
    if (!input.array.data) {
        const auto number = Types::get(input.factor);
#pragma unroll
        for (int e = 0; e < kEach; ++e) values[e] = number;
    } else if constexpr (!std::is_integral_v<typename Types::Value>) {
#pragma unroll
        for (int e = 0; e < kEach; ++e) values[e] = Types::settled(input.array, values[e]);
        if (!input.is_scaled) return;
        const auto factor = Types::get(input.factor);
#pragma unroll
        for (int e = 0; e < kEach; ++e) values[e] = values[e] * factor;
    }
}

template <class Types, Group Operators, class Cut>
__global__ void __launch_bounds__(kBlockThreads)
    map(blasgpu_operator op, Array out, Input<Types> x, Input<Types> y, Input<Types> z, Cut cut) {
    using Value = typename Types::Value;
    constexpr bool has_third = Operators == Group::kTernary;
    const Places<Cut> places(cut);
    follow_previous_kernel();
    Value xs[kEach] = {}, ys[kEach] = {}, zs[kEach] = {};
    load(x, 1, places, xs), load(y, 2, places, ys);
    if (has_third) load(z, 3, places, zs), scale(z, zs);
    scale(x, xs), scale(y, ys);
    with_functor<Value, InGroup<Operators>>(op, [&](auto functor) {
        if constexpr (Operators != Group::kLong) {
#pragma unroll
            for (int e = 0; e < kEach; ++e) xs[e] = functor(xs[e], ys[e], zs[e]);
        } else {
            // One copy of a long functor serves all elements. They pass through the first place,
            // since an index that varies would move them out of the registers.
#pragma unroll 1
            for (int turn = 0; turn < kEach; ++turn) {
                const Value result = functor(xs[0], ys[0], zs[0]);
#pragma unroll
                for (int e = 1; e < kEach; ++e) xs[e - 1] = xs[e], ys[e - 1] = ys[e];
                xs[kEach - 1] = result;
            }
        }
    });
    Types::store(out, places.first(out, 0), places.exists, xs);
}

// One launch, for the elements that start at these offsets.
template <class Types, Group Operators, class Cut>
void launch_tiles(const Pass &pass, const Map &problem, const Tiling<Cut> &tiling,
                  const Offsets &offsets) {
    const auto array = [&](const View &x, int i) {
        const int64_t step = tiling.down[i], ld = tiling.across[i];
        const int64_t hop = tiling.patch.hop_rows * step + tiling.patch.hop_cols * ld;
        return Array{x.at(offsets[i]), step, ld, tiling.slowest[i], hop, x.type, x.conjugated};
    };
    const auto input = [&](int i) {
        const Term &term = problem.terms[i - 1];
        return Input<Types>{Types::number_of(term), !term.factor.is(1), array(term.array, i)};
    };
    launch<map<Types, Operators, Cut>>(pass, tiling.blocks, problem.op, array(problem.out, 0),
                                       input(1), input(2), input(3), tiling.cut);
}

template <class Types, Group Operators, int MiddleAxes>
void queue_along(const Pass &pass, const Map &problem, Axes &axes) {
    const auto tiling = tiling_of<MiddleAxes>(axes);
    for (int64_t index = 0; index < axes.elements(); ++index)
        launch_tiles<Types, Operators>(pass, problem, tiling, axes.offsets(index));
}

// The kernel for many axes serves any shape. Only common cases have quicker ones, which keeps the
// library small.
template <class Types, Group Operators>
void queue_as(const Pass &pass, const Map &problem) {
    Axes axes = problem.axes();
    if constexpr (std::is_same_v<Types, OneType<float>> || std::is_same_v<Types, OneType<double>>)
        if (axes.count() <= 1)
            return launch_tiles<Types, Operators>(pass, problem, tiling_of(axes[0]), {});
    if constexpr (Operators == Group::kShort && !std::is_integral_v<typename Types::Value>)
        if (axes.count() <= 3) return queue_along<Types, Operators, 0>(pass, problem, axes);
    queue_along<Types, Operators, kMostMiddleAxes>(pass, problem, axes);
}

inline bool suits_one_type(const Map &problem, blasgpu_type type) {
    const auto suits = [&](const View &x) {
        return !x.data || x.type == BLASGPU_TYPE_BOOL ||
               (x.type == type && uintptr_t(x.data) % size_of(type) == 0);
    };
    const auto &[x, y, z] = problem.terms;
    return suits(problem.out) && suits(x.array) && suits(y.array) && suits(z.array);
}

template <Group Operators>
void queue_group(const Pass &pass, const Map &problem) {
    const blasgpu_type type = problem.work_type(!rates_of(pass.gpu).has_fast_fp64());
    with_work_type(type, [&](auto value) {
        using V = decltype(value);
        if constexpr (std::is_floating_point_v<V> ||
                      (kIsComplex<Aligned<V>> && Operators == Group::kShort))
            if (suits_one_type(problem, type))
                return queue_as<OneType<Aligned<V>>, Operators>(pass, problem);
        queue_as<AnyTypes<V>, Operators>(pass, problem);
    });
}

void queue_long(const Pass &pass, const Map &problem);

} // namespace blasgpu::cuda::mapping
