// A reduction along any axes: the problem that back ends get, and the totals that they share.
#pragma once

#include "array/axes.hpp"
#include "array/functors.hpp"
#include "base/sum_of_squares.hpp"

namespace blasgpu {

struct Reduction {
    blasgpu_reduction op;
    View out;
    View x, y{};

    // Gives the axes of the output, and those along which each of its elements has its terms.
    void split_axes(Axes &kept, Axes &reduced) const {
        for (int back = 0; back < x.rank || back < y.rank; ++back)
            (out.length(back) == 1 ? reduced : kept).add(Axis::of({&out, &x, &y}, back));
        kept.simplify(1), reduced.simplify(1);
    }
};

// A total starts as zeros, takes in terms, joins another, and gives the result. All are kept in
// double precision, which costs little beside the wait for memory.
namespace totals {

using Wide = Complex<double>;

struct Sum {
    Wide sum;

    constexpr void take(Wide x, Wide) { sum = sum + x; }
    constexpr Sum join(Sum other) const { return {sum + other.sum}; }
    constexpr Wide result() const { return sum; }
};

struct SumOfProducts {
    Wide sum;

    constexpr void take(Wide x, Wide y) { sum = sum + x * y; }
    constexpr SumOfProducts join(SumOfProducts other) const { return {sum + other.sum}; }
    constexpr Wide result() const { return sum; }
};

// Spares a real value the cost of hypot.
constexpr double modulus_of(Wide x) { return x.im == 0 ? modulus(x.re) : modulus(x); }

struct Norm1 {
    double sum;

    constexpr void take(Wide x, Wide) { sum += modulus_of(x); }
    constexpr Norm1 join(Norm1 other) const { return {sum + other.sum}; }
    constexpr Wide result() const { return {sum, 0}; }
};

struct Norm2 {
    SumOfSquares squares;

    constexpr void take(Wide x, Wide) { squares.take(x.re), squares.take(x.im); }
    constexpr Norm2 join(Norm2 other) const { return {squares.join(other.squares)}; }
    constexpr Wide result() const { return {squares.root(), 0}; }
};

struct NormInf {
    double largest;

    constexpr void take(Wide x, Wide) { largest = functors::maximum(largest, modulus_of(x)); }
    constexpr NormInf join(NormInf other) const {
        return {functors::maximum(largest, other.largest)};
    }
    constexpr Wide result() const { return {largest, 0}; }
};

} // namespace totals

template <class Body>
void with_total(blasgpu_reduction op, Body body) {
    switch (op) {
    case BLASGPU_SUM: return body(totals::Sum{});
    case BLASGPU_SUM_OF_PRODUCTS: return body(totals::SumOfProducts{});
    case BLASGPU_NORM_1: return body(totals::Norm1{});
    case BLASGPU_NORM_2: return body(totals::Norm2{});
    case BLASGPU_NORM_INF: return body(totals::NormInf{});
    }
}

} // namespace blasgpu
