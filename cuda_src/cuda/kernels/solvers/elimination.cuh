// A step of LU on the rows of a slab.
#pragma once

#include "cuda/kernels/pivot.cuh"
#include "cuda/kernels/solvers/nominee.cuh"
#include "cuda/kernels/solvers/team.cuh"

namespace blasgpu::cuda {

// The rate of shared memory limits a tall strip. So a step updates only its own group of columns,
// and the later ones catch up once for each group.
constexpr int kGroup = 4;

// The pivot's row has not caught up with its group either. For the lane of this column.
template <class T>
__device__ T row_of_u(int j, int col, const Letter<T> &u, Letter<T> (&of_group)[kGroup]) {
    const int first = j / kGroup * kGroup;
    T value = u[col];
#pragma unroll
    for (int i = 0; i < kGroup - 1; ++i)
        if (first + i < j && col >= first + kGroup)
            value = multiply_add(negate(u[first + i]), of_group[i][col], value);
    return of_group[j - first][col] = value;
}

// Updates a row's packs from `first` on, and returns the first element of those.
template <class T>
__device__ T catch_up(const Slab<T> &slab, int row, int first, const Four<T> &multipliers,
                      const Letter<T> (&of_group)[kGroup]) {
    Pack<T> values{}, ahead = slab.pack(row, slab.packs - 1);
#pragma unroll 2
    for (int index = slab.packs - 1; index >= first; --index) {
        values = ahead, ahead = slab.pack(row, index - 1);
#pragma unroll
        for (int i = 0; i < kGroup; ++i) {
            const Pack<T> above = of_group[i].pack(index);
#pragma unroll
            for (int e = 0; e < Pack<T>::kLength; ++e)
                values.at[e] = multiply_add(negate(multipliers.at[i]), above.at[e], values.at[e]);
        }
        slab.pack(row, index) = values;
    }
    return values.at[0];
}

// Takes this thread's rows through step j, for the pivot's row u, and returns its nominee for the
// next step. `of_group` has the group's rows of U, of which one warp has just written the latest.
template <class T, int Step = 0>
__device__ Nominee<T> eliminate(const Slab<T> &slab, int j, const Pivot<T> &pivot,
                                const Letter<T> &u, const Letter<T> (&of_group)[kGroup]) {
    constexpr bool ends_group = Step == kGroup - 1;
    if constexpr (!ends_group)
        if (j % kGroup != Step) return eliminate<T, Step + 1>(slab, j, pivot, u, of_group);
    constexpr int length = Pack<T>::kLength, packs = kGroup / length;
    const int first = j / kGroup * packs;
    const Four<T> above = reinterpret_cast<const Four<T> &>(u.pack(first));
    if (ends_group) __syncthreads();

    Nominee<T> best{};
#pragma unroll 1
    for (int row = threadIdx.x; row < slab.rows; row += blockDim.x) {
        const int in_strip = slab.first_row + row;
        if (in_strip <= j) continue;
        union {
            Four<T> values;
            Pack<T> in_packs[packs];
        } own{};
#pragma unroll
        for (int i = ends_group ? 0 : Step / length; i < packs; ++i)
            if (first + i < slab.packs) own.in_packs[i] = slab.pack(row, first + i);
        const T multiplier = own.values.at[Step] = pivot.divide(own.values.at[Step]);
#pragma unroll
        for (int e = Step + 1; e < kGroup; ++e)
            own.values.at[e] = multiply_add(negate(multiplier), above.at[e], own.values.at[e]);
#pragma unroll
        for (int i = Step / length; i < packs; ++i)
            if (first + i < slab.packs) slab.pack(row, first + i) = own.in_packs[i];
        const T next = ends_group ? catch_up(slab, row, first + packs, own.values, of_group)
                                  : own.values.at[(Step + 1) % kGroup];
        best.keep_better(Nominee<T>::of(next, in_strip, in_strip == j + 1));
    }
    return best;
}

} // namespace blasgpu::cuda
