// What reductions and running totals keep, on the GPU and the CPU alike. A total takes in terms of
// its type Value, each with a partner and an index. It joins a later total, and hands its result to
// a function. One that can run also has its value so far. Floats are kept in double precision,
// which costs little beside the wait for memory where FP64 is fast.
#pragma once

#include "array/functors/logic.hpp"
#include "base/sum_of_squares.hpp"

namespace blasgpu::totals {

using Wide = Complex<double>;

template <class V>
struct Sum {
    using Value = V;
    V sum;
    double divisor; // which makes it a mean

    constexpr void take(V x, V, int64_t) { sum = sum + x; }
    constexpr void join(const Sum &later) { sum = sum + later.sum; }
    constexpr V value() const { return sum; }
    template <class Put>
    constexpr void give(Put put) const {
        if constexpr (std::is_integral_v<V>)
            put(sum);
        else
            put(divisor == 1 ? sum : sum / as_value<V>(divisor));
    }
};

template <class V>
struct SumOfProducts {
    using Value = V;
    V sum;

    constexpr void take(V x, V y, int64_t) { sum = sum + x * y; }
    constexpr void join(const SumOfProducts &later) { sum = sum + later.sum; }
    template <class Put>
    constexpr void give(Put put) const {
        put(sum);
    }
};

template <class V>
struct SquaredDistance {
    using Value = V;
    double sum;

    constexpr void take(V x, V y, int64_t) {
        if constexpr (const V gap = x - y; std::is_arithmetic_v<V>)
            sum += gap * gap;
        else
            sum += gap.re * gap.re + gap.im * gap.im;
    }
    constexpr void join(const SquaredDistance &later) { sum += later.sum; }
    template <class Put>
    constexpr void give(Put put) const {
        put(sum);
    }
};

template <class V>
struct Product {
    using Value = V;
    V product;

    constexpr void take(V x, V, int64_t) { product = product * x; }
    constexpr void join(const Product &later) { product = product * later.product; }
    constexpr V value() const { return product; }
    template <class Put>
    constexpr void give(Put put) const {
        put(product);
    }
};

template <class V>
struct Count {
    using Value = V;
    int64_t count;
    int64_t all; // if it is not 0, the result is whether the count reaches it

    constexpr void take(V x, V, int64_t) { count += is_nonzero(x); }
    constexpr void join(const Count &later) { count += later.count; }
    template <class Put>
    constexpr void give(Put put) const {
        put(all ? int64_t(count == all) : count);
    }
};

template <class V>
struct Norm1 {
    using Value = V;
    double sum;

    constexpr void take(V x, V, int64_t) { sum += modulus(x); }
    constexpr void join(const Norm1 &later) { sum += later.sum; }
    template <class Put>
    constexpr void give(Put put) const {
        put(sum);
    }
};

template <class V>
struct Norm2 {
    using Value = V;
    SumOfSquares squares;

    constexpr void take(V x, V, int64_t) {
        if constexpr (std::is_arithmetic_v<V>)
            squares.take(x);
        else
            squares.take(x.re), squares.take(x.im);
    }
    constexpr void join(const Norm2 &later) { squares = squares.join(later.squares); }
    template <class Put>
    constexpr void give(Put put) const {
        put(squares.root());
    }
};

template <class V>
struct NormInf {
    using Value = V;
    decltype(modulus(V{})) largest;

    constexpr void take(V x, V, int64_t) { largest = functors::maximum(largest, modulus(x)); }
    constexpr void join(const NormInf &later) {
        largest = functors::maximum(largest, later.largest);
    }
    template <class Put>
    constexpr void give(Put put) const {
        put(largest);
    }
};

// The largest or the smallest term. Of equal ones the least index wins, whatever their order here.
template <class V>
struct Extreme {
    using Value = V;
    V best;
    int64_t index;
    bool is_smallest, skips_nan, gives_index;

    // It starts as the worst that a term can be, at an index that every term comes before.
    static constexpr Extreme none(bool is_smallest, bool skips_nan, bool gives_index) {
        using Limits = std::numeric_limits<V>;
        V worst = is_smallest ? Limits::max() : Limits::lowest();
        if constexpr (Limits::has_infinity)
            worst = skips_nan ? Limits::quiet_NaN() : worst * Limits::infinity();
        return {worst, INT64_MAX, is_smallest, skips_nan, gives_index};
    }

    template <class T>
    constexpr bool beats(T x, T y) const {
        return !(is_smallest ? x >= y : x <= y) & (skips_nan ? x == x : y == y);
    }
    constexpr void take(V x, V, int64_t at) {
        if (is_smallest ? x > best : x < best) return; // as nearly all terms do
        if (beats(x, best) || (!beats(best, x) && at < index)) best = x, index = at;
    }
    constexpr void join(const Extreme &other) { take(other.best, {}, other.index); }
    constexpr V value() const { return best; }
    template <class Put>
    constexpr void give(Put put) const {
        gives_index ? put(index) : put(best);
    }
};

} // namespace blasgpu::totals
