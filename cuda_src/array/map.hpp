// An operator on arrays, element by element: the problem that back ends get.
#pragma once

#include <type_traits>

#include "array/axes.hpp"
#include "base/problems/gemm.hpp"
#include "generated/operator_table.hpp"

namespace blasgpu {

// A factor times an array, or just that number if the array is absent.
struct Term {
    Scalar factor{1};
    View array{};
};

// out = op(x, y). An operator of one input has no array in y.
struct Map {
    blasgpu_operator op;
    View out;
    Term x, y{};

    static Map assignment(const View &to, const View &from) {
        return {BLASGPU_COPY, to, {{1}, from}};
    }

    Axes axes() const { return Axes({&out, &x.array, &y.array}); }

    bool is_complex() const {
        const auto has_two_parts = [](const Term &term) {
            return term.factor.im != 0 || blasgpu::is_complex(term.array.type);
        };
        return blasgpu::is_complex(out.type) || has_two_parts(x) || has_two_parts(y);
    }
    // Whether the work is done in the type of all the arrays, and not in double precision.
    bool has_one_type() const {
        const auto is_like_out = [&](const View &input) {
            return !input.data || input.type == out.type;
        };
        return is_like_out(x.array) && is_like_out(y.array) && !is_half(out.type) &&
               is_complex() == blasgpu::is_complex(out.type);
    }
};

// A real result of complex values becomes the real part.
template <class T, class Result>
constexpr T as_value(Result result) {
    if constexpr (std::is_same_v<Result, T>)
        return result;
    else
        return {result, 0};
}

// Calls `body` with a function from two values of type T to the operator's result. The choice is
// thus made once, outside any loop. An operator for real types does nothing with a complex T.
template <class T, class Body>
constexpr void with_functor(blasgpu_operator op, Body body) {
    with_operator(op, [&](auto row) {
        using Row = decltype(row);
        if constexpr (Row::kTakesComplex || std::is_arithmetic_v<T>)
            body([](T x, T y) { return as_value<T>(Row::apply(x, y)); });
    });
}

} // namespace blasgpu
