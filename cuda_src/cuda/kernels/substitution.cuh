// What the triangular solves share: forward substitution within a warp. No block of the triangle is
// ever inverted, so the backward error is small whatever its condition.
#pragma once

#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

// Divides by an element of the diagonal. A division itself would hold up every later row.
template <class T>
class Pivot {
    using Real = PartOf<T>;

public:
    __device__ explicit Pivot(T value = number<T>(1)) {
        // Near either end of the range, the reciprocal would be outside it.
        constexpr Real far = sizeof(Real) == 4 ? 0x1p100 : 0x1p1000;
        boost_ = magnitude(value) < 1 / far ? 0x1p64 : magnitude(value) > far ? 0x1p-64 : 1;
        reciprocal_ = reciprocal(scale(number<T>(boost_), value));
    }

    __device__ T divide(T value) const {
        if constexpr (kIsComplex<T>)
            return scale(reciprocal_, T{value.x * boost_, value.y * boost_});
        else
            return value * boost_ * reciprocal_;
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
        return row < order ? Pivot<T>(a.diagonal(index(row))) : Pivot<T>();
    }
};

// Lane l holds rows l, l + 32, ... of a few right-hand sides. This solves for the 32 rows of group
// `panel`, and updates those below. `negated[j][i]` is -A(i, 32 panel + j).
template <class T, int Groups, int Sides, int Pitch>
__device__ __forceinline__ void substitute(T (&values)[Groups][Sides], int panel,
                                           const Pivot<T> &pivot, const T (*negated)[Pitch],
                                           unsigned width) {
    const int lane = threadIdx.x % 32;
#pragma unroll 8
    for (int j = 0; j < 32; ++j) {
        T solved[Sides];
#pragma unroll
        for (int s = 0; s < Sides; ++s) solved[s] = of_lane(j, pivot.divide(values[panel][s]));
#pragma unroll
        for (int group = panel; group < Groups; ++group) {
            const T a = negated[j][32 * group + lane];
            const bool is_stored = unsigned(32 * (group - panel) + lane - j - 1) < width;
#pragma unroll
            for (int s = 0; s < Sides; ++s)
                if (is_stored) values[group][s] = multiply_add(a, solved[s], values[group][s]);
        }
    }
#pragma unroll
    for (int s = 0; s < Sides; ++s) values[panel][s] = pivot.divide(values[panel][s]);
}

} // namespace blasgpu::cuda
