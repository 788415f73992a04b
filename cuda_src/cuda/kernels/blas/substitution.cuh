// What the triangular solves share. They go by forward substitution. No block of the triangle is
// ever inverted, so the backward error is small whatever its condition.
#pragma once

#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

// Divides by an element of the diagonal. A division itself would hold up every later row.
template <class T>
class Pivot {
    using Real = PartOf<T>;

public:
    Pivot() = default;
    __device__ explicit Pivot(T value) {
        // Near either end of the range, the reciprocal would be outside it.
        constexpr Real far = sizeof(Real) == 4 ? 0x1p100 : 0x1p1000;
        boost_ = magnitude(value) < 1 / far ? 0x1p64 : magnitude(value) > far ? 0x1p-64 : 1;
        reciprocal_ = reciprocal(scale(number<T>(boost_), value));
    }

    __device__ T divide(T value) const {
        if constexpr (kIsComplex<T>) {
            // As in scale(), a real factor leaves the parts apart. But here no lane may branch.
            const T boosted{value.x * boost_, value.y * boost_};
            const T crossed = reciprocal_.y == 0 ? T{} : boosted;
            return {::fma(reciprocal_.x, boosted.x, -reciprocal_.y * crossed.y),
                    ::fma(reciprocal_.x, boosted.y, reciprocal_.y * crossed.x)};
        } else {
            return value * boost_ * reciprocal_;
        }
    }

private:
    __device__ static T reciprocal(T z) {
        if constexpr (kIsComplex<T>) {
            if (z.y == 0) return {1 / z.x, 0};
            // Smith's method, which squares neither part.
            const bool is_flat = fabs(z.x) >= fabs(z.y);
            const Real large = is_flat ? z.x : z.y, small = is_flat ? z.y : z.x;
            const Real ratio = small / large, factor = 1 / (large + small * ratio);
            return is_flat ? T{factor, -ratio * factor} : T{ratio * factor, -factor};
        } else {
            return 1 / z;
        }
    }

    T reciprocal_;
    Real boost_;
};

// Any triangle as a lower one: the rows and columns of an upper one are counted from the end.
template <class T>
struct LowerTriangle {
    Stored<T> a;
    int64_t order, width; // the diagonals below the main one
    bool is_reversed;

    explicit LowerTriangle(const Operand &x)
        : a(x), order(x.rows()), width(std::min(std::max(x.below, x.above), order)),
          is_reversed(!x.is_lower()) {}

    __device__ int64_t index(int64_t row) const { return is_reversed ? order - 1 - row : row; }
    // It is 0 where nothing is stored. negated() must be applied to it.
    __device__ T load(int64_t row, int64_t col) const {
        return load_if(row < order && uint64_t(row - col - 1) < uint64_t(width),
                       a.at(index(row), index(col)));
    }
    __device__ T negated(T loaded) const { return negate(conjugate_if(a.conjugated, loaded)); }
    __device__ Pivot<T> pivot(int64_t row) const {
        return Pivot<T>(row < order ? a.diagonal(index(row)) : number<T>(1));
    }
};

} // namespace blasgpu::cuda
