// An operator on arrays, element by element: the problem that back ends get.
#pragma once

#include <optional>
#include <type_traits>

#include "array/axes.hpp"
#include "base/problems/gemm.hpp"
#include "generated/operator_table.hpp"

namespace blasgpu {

// A factor times an array, or just that number if the array is absent.
struct Term {
    Scalar factor{1};
    View array{};
    std::optional<uint64_t> whole{}; // the exact bits of a number that is an integer

    // The one element of an array in host memory.
    static Term number(const View &x);
};

// out = op(x, y, z). Beyond the operator's inputs, the terms have no array.
struct Map {
    blasgpu_operator op;
    View out;
    std::array<Term, 3> terms;

    static Map assignment(const View &to, const View &from) {
        return {BLASGPU_COPY, to, {Term{{1}, from}}};
    }
    static Map filling(const View &to, double value) { return {BLASGPU_COPY, to, {Term{{value}}}}; }

    const OperatorFacts &facts() const { return kOperators[op]; }
    Axes axes() const { return Axes({&out, &terms[0].array, &terms[1].array, &terms[2].array}); }
    // In which the functor works: I64, U64, or one of BLAS's four. Mixed types and half precision
    // take double, unless it is to be spared and floats will do.
    blasgpu_type work_type(bool spares_doubles = false) const;
};

// Whether a row's functor is compiled for T.
template <class T>
constexpr bool has_functor(OperatorFacts facts) {
    return std::is_integral_v<T>         ? facts.takes_integers
           : std::is_floating_point_v<T> ? facts.takes_reals
                                         : facts.takes_complex;
}

template <Group Wanted>
struct InGroup {
    static constexpr bool has(blasgpu_operator op) { return kOperators[op].group == Wanted; }
};

// Calls `body` with a function from three values of type T to the operator's result. The choice is
// thus made once, outside any loop. It does nothing for a row that is not among `Rows`.
template <class T, class Rows, class Body>
constexpr void with_functor(blasgpu_operator op, Body body) {
    with_operator(op, [&](auto row) {
        using Row = decltype(row);
        if constexpr (Rows::has(Row::kOperator) && has_functor<T>(kOperators[Row::kOperator]))
            body([](T x, T y, T z) { return as_value<T>(Row::apply(x, y, z)); });
    });
}

template <class Body>
void with_work_type(blasgpu_type type, Body body) {
    switch (type) {
    case BLASGPU_TYPE_I64: return body(int64_t{});
    case BLASGPU_TYPE_U64: return body(uint64_t{});
    case BLASGPU_TYPE_F32: return body(float{});
    case BLASGPU_TYPE_COMPLEX_F32: return body(Complex<float>{});
    case BLASGPU_TYPE_COMPLEX_F64: return body(Complex<double>{});
    default: return body(double{});
    }
}

} // namespace blasgpu
