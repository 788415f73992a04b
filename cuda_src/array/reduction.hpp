// A reduction along any axes, and a running total along one: the problems that back ends get.
#pragma once

#include "array/axes.hpp"
#include "array/totals.hpp"

namespace blasgpu {

constexpr bool is_extreme(blasgpu_reduction op) {
    return op >= BLASGPU_LARGEST && op <= BLASGPU_INDEX_OF_SMALLEST_NUMBER;
}
constexpr bool gives_index(blasgpu_reduction op) {
    return is_extreme(op) && op >= BLASGPU_INDEX_OF_LARGEST;
}

struct Reduction : Operands {
    static constexpr const char *kName = "reduce";
    blasgpu_reduction op;

    // The place among an axis's strides of those that count the terms in C order.
    static constexpr int kIndex = 3;

    // Gives the axes of the output, and those along which each of its elements has its terms.
    void split_axes(Axes &kept, Axes &reduced) const {
        int64_t terms = 1;
        for (int back = 0; back < x.rank || back < y.rank; ++back) {
            Axis axis = Axis::of({&out, &x, &y}, back);
            const bool is_reduced = out.length(back) == 1;
            if (is_reduced && gives_index(op)) axis.strides[kIndex] = terms, terms *= axis.length;
            (is_reduced ? reduced : kept).add(axis);
        }
        kept.simplify(1), reduced.simplify(1);
    }
};

struct Scan : Operands {
    static constexpr const char *kName = "scan";
    blasgpu_reduction op;
    int back; // its axis, counted from the last
};

// Calls `body` with the total of no terms, for one of the reductions that a scan has too.
template <class Body>
void with_running_total(blasgpu_reduction op, const Operands &arrays, Body body) {
    using namespace totals;
    const blasgpu_type type = arrays.x.type;
    if (is_extreme(op)) {
        const int variant = op - BLASGPU_LARGEST;
        const auto run = [&](auto value) {
            body(Extreme<decltype(value)>::none(variant & 1, variant & 2, gives_index(op)));
        };
        if (type == BLASGPU_TYPE_U64) return run(uint64_t{});
        return is_integer(type) ? run(int64_t{}) : run(double{});
    }
    const auto run = [&](auto one) {
        using V = decltype(one);
        op == BLASGPU_PRODUCT ? body(Product<V>{one}) : body(Sum<V>{{}, 1});
    };
    if (is_integer(type) && is_integer(arrays.out.type)) return run(uint64_t{1});
    is_complex(type) ? run(Wide{1, 0}) : run(1.0);
}

// Likewise for any reduction, in which each result has that many terms.
template <class Body>
void with_total(const Reduction &problem, int64_t terms, Body body) {
    using namespace totals;
    const auto run = [&](auto value) {
        using V = decltype(value);
        switch (problem.op) {
        case BLASGPU_MEAN: return body(Sum<V>{{}, double(terms)});
        case BLASGPU_SUM_OF_PRODUCTS: return body(SumOfProducts<V>{});
        case BLASGPU_SQUARED_DISTANCE: return body(SquaredDistance<V>{});
        case BLASGPU_NORM_1: return body(Norm1<V>{});
        case BLASGPU_NORM_2: return body(Norm2<V>{});
        case BLASGPU_NORM_INF: return body(NormInf<V>{});
        case BLASGPU_COUNT: return body(Count<V>{});
        case BLASGPU_ALL: return body(Count<V>{0, terms});
        default: return with_running_total(problem.op, problem, body);
        }
    };
    is_complex(problem.x.type) || is_complex(problem.y.type) ? run(Wide{}) : run(double{});
}

template <class Total>
constexpr bool kHasPartners = std::is_same_v<Total, totals::SumOfProducts<typename Total::Value>> ||
                              std::is_same_v<Total, totals::SquaredDistance<typename Total::Value>>;

} // namespace blasgpu
