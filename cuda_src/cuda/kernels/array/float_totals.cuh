// The totals of array/totals.hpp in floats, for GPUs whose FP64 units would set the time. Each is
// made from its twin in double, and can be joined to one. What leaves the range of floats makes it
// unsafe for good, and its block then starts again in double.
#pragma once

#include "array/reduction.hpp"
#include "cuda/kernels/float_pair.cuh"
#include "cuda/plan/rates.hpp"

namespace blasgpu::cuda {

template <class V, class Function>
constexpr auto each_part(V x, Function function) {
    return function(x);
}
template <class Part, class Function>
constexpr auto each_part(Complex<Part> x, Function function) {
    return Complex<decltype(function(x.re))>{function(x.re), function(x.im)};
}

template <class V>
using FloatOf = std::conditional_t<std::is_arithmetic_v<V>, float, Complex<float>>;
template <class V>
using PairOf = std::conditional_t<std::is_arithmetic_v<V>, FloatPair, Complex<FloatPair>>;

template <class V>
constexpr PairOf<V> paired(V x) {
    return each_part(x, [](auto part) {
        return FloatPair{float(part), sizeof part == 4 ? 0 : float(part - float(part))};
    });
}
template <class Pair>
constexpr auto high_of(Pair x) {
    return each_part(x, [](FloatPair part) { return part.high; });
}
template <class Pair>
__device__ auto double_of(Pair x) {
    return each_part(x, [](FloatPair part) { return part.low == 0 ? part.high : part.widened(); });
}

template <class Total>
struct InFloats;

template <class Total>
struct FloatSum {
    using Value = FloatOf<typename Total::Value>;
    PairOf<decltype(Total::sum)> sum;

    FloatSum() = default;
    constexpr explicit FloatSum(const Total &total) : sum(paired(total.sum)) {}
    __device__ void join(const FloatSum &later) { sum = sum + later.sum; }
    __device__ auto value() const { return high_of(sum); }
    template <class Put>
    __device__ void give(Put put) const {
        put(value());
    }
    __device__ bool is_safe() const { return functors::is_finite(value()); }
    __device__ void join_to(Total &total) const { total.sum = total.sum + double_of(sum); }
};

template <class V>
struct InFloats<totals::Sum<V>> : FloatSum<totals::Sum<V>> {
    FloatPair share; // which makes it a mean

    InFloats() = default;
    constexpr explicit InFloats(const totals::Sum<V> &total)
        : FloatSum<totals::Sum<V>>(total), share(paired(1 / total.divisor)) {}
    __device__ void take(FloatOf<V> x, FloatOf<V>, int64_t) { this->sum = this->sum + paired(x); }
    template <class Put>
    __device__ void give(Put put) const {
        put(each_part(this->sum, [&](FloatPair part) { return (part * share).high; }));
    }
};

template <class V>
struct InFloats<totals::SumOfProducts<V>> : FloatSum<totals::SumOfProducts<V>> {
    using FloatSum<totals::SumOfProducts<V>>::FloatSum;
    __device__ void take(FloatOf<V> x, FloatOf<V> y, int64_t) {
        const bool is_lost = underflows(functors::larger_part(x), functors::larger_part(y));
        this->sum = this->sum + paired(is_lost ? as_value<FloatOf<V>>(NAN) : x) * paired(y);
    }
};

template <class V>
struct InFloats<totals::Norm1<V>> : FloatSum<totals::Norm1<V>> {
    using FloatSum<totals::Norm1<V>>::FloatSum;
    __device__ void take(FloatOf<V> x, FloatOf<V>, int64_t) {
        this->sum = this->sum + paired(modulus(x));
    }
};

template <class V>
struct InFloats<totals::SquaredDistance<V>> : FloatSquares {
    using Value = FloatOf<V>;

    InFloats() = default;
    explicit InFloats(const totals::SquaredDistance<V> &) : FloatSquares{} {}
    __device__ void take(Value x, Value y, int64_t) {
        each_part(paired(x) - paired(y), [&](FloatPair gap) { return add(gap), 0; });
    }
    template <class Put>
    __device__ void give(Put put) const {
        put(sum.high);
    }
    __device__ void join_to(totals::SquaredDistance<V> &total) const { total.sum += sum.widened(); }
};

template <class V>
struct InFloats<totals::Norm2<V>> : FloatSquares {
    using Value = FloatOf<V>;

    InFloats() = default;
    explicit InFloats(const totals::Norm2<V> &) : FloatSquares{} {}
    __device__ void take(Value x, Value, int64_t) {
        each_part(paired(x), [&](FloatPair part) { return add(part), 0; });
    }
    template <class Put>
    __device__ void give(Put put) const {
        put(sqrtf(sum.high));
    }
    __device__ void join_to(totals::Norm2<V> &total) const {
        total.squares.middle += sum.widened();
    }
};

// Products soon leave the range of floats, so the exponent is kept apart.
template <class V>
struct InFloats<totals::Product<V>> {
    using Value = FloatOf<V>;
    PairOf<V> fraction; // whose larger part is 0, or from 1 to 2
    int exponent;

    InFloats() = default;
    constexpr explicit InFloats(const totals::Product<V> &total) : fraction(), exponent() {
        std::frexp(functors::larger_part(total.product), &exponent), --exponent;
        fraction =
            paired(each_part(total.product, [&](double x) { return std::ldexp(x, -exponent); }));
    }
    __device__ void take(Value x, Value, int64_t) {
        const float size = functors::larger_part(x);
        const bool is_moderate = size == 0 || (size > 0x1p-70f && size < 0x1p70f);
        multiply(paired(is_moderate ? x : as_value<Value>(NAN)), 0);
    }
    __device__ void join(const InFloats &later) { multiply(later.fraction, later.exponent); }
    __device__ Value value() const {
        return each_part(fraction, [&](FloatPair part) { return ldexpf(part.high, exponent); });
    }
    template <class Put>
    __device__ void give(Put put) const {
        put(value());
    }
    __device__ bool is_safe() const { return functors::is_finite(high_of(fraction)); }
    __device__ void join_to(totals::Product<V> &total) const {
        total.join({each_part(double_of(fraction), [&](double x) { return ldexp(x, exponent); })});
    }

private:
    __device__ void multiply(PairOf<V> factor, int its_exponent) {
        constexpr int bias = 127, fraction_bits = 23, far_beyond_doubles = 1 << 20;
        fraction = fraction * factor;
        const float size = functors::larger_part(high_of(fraction));
        const int gained = size > 0 ? (__float_as_int(size) >> fraction_bits) - bias : 0;
        const float scale = __int_as_float(unsigned(bias - gained) << fraction_bits);
        fraction = each_part(fraction, [&](FloatPair part) {
            return FloatPair{part.high * scale, part.low * scale};
        });
        exponent =
            min(max(exponent + its_exponent + gained, -far_beyond_doubles), far_beyond_doubles);
    }
};

// The others lose nothing in plain floats.
template <class V>
struct InFloats<totals::Count<V>> : totals::Count<FloatOf<V>> {
    InFloats() = default;
    explicit InFloats(const totals::Count<V> &total)
        : totals::Count<FloatOf<V>>{total.count, total.all} {}
    __device__ bool is_safe() const { return true; }
    __device__ void join_to(totals::Count<V> &total) const { total.count += this->count; }
};

template <class V>
struct InFloats<totals::NormInf<V>> : totals::NormInf<FloatOf<V>> {
    InFloats() = default;
    explicit InFloats(const totals::NormInf<V> &total)
        : totals::NormInf<FloatOf<V>>{float(total.largest)} {}
    __device__ bool is_safe() const { return true; }
    __device__ void join_to(totals::NormInf<V> &total) const { total.join({this->largest}); }
};

template <>
struct InFloats<totals::Extreme<double>> : totals::Extreme<float> {
    InFloats() = default;
    constexpr explicit InFloats(const totals::Extreme<double> &total)
        : Extreme{float(total.best), total.index, total.is_smallest, total.skips_nan,
                  total.gives_index} {}
    __device__ bool is_safe() const { return true; }
    __device__ void join_to(totals::Extreme<double> &total) const { total.take(best, {}, index); }
};

template <class Total>
constexpr bool kIsInFloats = false;
template <class Total>
constexpr bool kIsInFloats<InFloats<Total>> = true;

// The total of no terms as a kernel gets it, with its twin in floats.
template <class Total>
struct Start {
    static constexpr bool kHasTwin = !std::is_integral_v<typename Total::Value>;
    using Twin = std::conditional_t<kHasTwin, InFloats<Total>, Total>;

    Start(const Total &none, const Operands &arrays, blasgpu_reduction op,
          const DeviceProperties &gpu)
        : none(none), tries_twin(!rates_of(gpu).has_fast_fp64() && fits_in_floats(arrays.x.type) &&
                                 (!arrays.y.data || fits_in_floats(arrays.y.type)) &&
                                 (rounds_to_floats(arrays.out.type) || is_extreme(op) ||
                                  op == BLASGPU_COUNT || op == BLASGPU_ALL)),
          twin(tries_twin ? Twin(none) : Twin()) {}

    // Gives `attempt` the twin, and then the total itself unless that succeeded.
    template <class Attempt>
    __device__ void try_each(Attempt attempt) const {
        if constexpr (kHasTwin)
            if (tries_twin && attempt(twin)) return;
        attempt(none);
    }
    __device__ Total in_double(const Total &total) const { return total; }
    __device__ Total in_double(const InFloats<Total> &total) const {
        Total wide = none;
        return total.join_to(wide), wide;
    }

    Total none;
    bool tries_twin;
    Twin twin;
};

} // namespace blasgpu::cuda

template <class Total>
constexpr bool blasgpu::kHasPartners<blasgpu::cuda::InFloats<Total>> = kHasPartners<Total>;
