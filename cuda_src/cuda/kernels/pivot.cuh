#pragma once

#include "cuda/kernels/numbers.cuh"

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

} // namespace blasgpu::cuda
