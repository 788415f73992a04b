// The search for a pivot, by the rule of LAPACK: the first row with the largest |re| + |im|.
#pragma once

#include "cuda/kernels/solvers/items.cuh"

namespace blasgpu::cuda {

// Over each run of `Lanes` lanes.
template <int Lanes = 32>
__device__ unsigned largest_of_lanes(unsigned value) {
#if __CUDA_ARCH__ >= 800
    if constexpr (Lanes == 32)
        value = __reduce_max_sync(~0u, value);
    else
#endif
        for (int gap = Lanes / 2; gap > 0; gap /= 2)
            value = max(value, __shfl_xor_sync(~0u, value, gap));
    return value;
}

// All zeros is no nominee at all.
template <class T>
struct Nominee {
    BitsOf<PartOf<T>> size; // the bits of a magnitude sort as the magnitude does
    unsigned earliness;

    // Nothing compares as larger than NaN, nor NaN as larger than anything. So it wins only if the
    // search begins with it.
    __device__ static Nominee of(T value, int row, bool comes_first) {
        const PartOf<T> measure = magnitude(value);
        Nominee made{0, ~unsigned(row)};
        memcpy(&made.size, &measure, sizeof measure);
        made.size = !isnan(measure) ? made.size + 1 : comes_first ? ~decltype(size)(0) : 0;
        return made;
    }

    __device__ int row() const { return int(~earliness); }
    // For nominees that are met in the order of their rows.
    __device__ void keep_better(const Nominee &later) {
        if (later.size > size) *this = later;
    }

    template <int Lanes = 32>
    __device__ Nominee best_of_lanes() const {
        Nominee best{};
        if constexpr (sizeof size == 8) {
            const unsigned high = largest_of_lanes<Lanes>(size >> 32);
            best.size = uint64_t(high) << 32 |
                        largest_of_lanes<Lanes>(size >> 32 == high ? unsigned(size) : 0);
        } else {
            best.size = largest_of_lanes<Lanes>(size);
        }
        best.earliness = largest_of_lanes<Lanes>(size == best.size ? earliness : 0);
        return best;
    }
};

} // namespace blasgpu::cuda
