// A reduction along any axes. The slices of a block take a result's terms in turns, and a second
// launch joins the parts of a long one.
#include "cuda/kernels/array/elements.cuh"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/array/shares.cuh"

namespace blasgpu::cuda {
namespace {

// Gives slice 0 the join of all slices.
template <class Total>
__device__ void join_slices(const Seat &seat, Total &total) {
    __shared__ Total of_thread[kBlockThreads];
    for (int gap = seat.slices / 2; gap > 0; gap /= 2) {
        if (seat.slice >= gap && seat.slice < 2 * gap) of_thread[threadIdx.x] = total;
        __syncthreads();
        if (seat.slice < gap) total.join(of_thread[seat.thread_of(seat.slice + gap)]);
    }
}

__device__ bool is_real_float(const Elements &x) {
    return x.type == BLASGPU_TYPE_F32 || x.type == BLASGPU_TYPE_F64;
}

// All the loads are under way before the first is needed.
__device__ void load_floats(const Elements &x, int64_t offset, int64_t step,
                            const bool (&exists)[kTermsAtOnce], double (&values)[kTermsAtOnce]) {
    const auto load = [&](auto zero) {
        decltype(zero) loaded[kTermsAtOnce];
        const auto *next = static_cast<const decltype(zero) *>(x.data) + offset;
#pragma unroll
        for (int e = 0; e < kTermsAtOnce; ++e, next += step) loaded[e] = load_if(exists[e], next);
#pragma unroll
        for (int e = 0; e < kTermsAtOnce; ++e) values[e] = loaded[e];
    };
    x.type == BLASGPU_TYPE_F32 ? load(float{}) : load(double{});
}

// Takes terms `first`, `first + step` and so on, of floats that lie along one axis.
template <class Total>
__device__ void take_floats(Total &total, const Elements &x, const Elements &y,
                            const Offsets &start, const Axis &along, int64_t first, int64_t step) {
    for (int64_t term = first; term < along.length; term += kTermsAtOnce * step) {
        bool exists[kTermsAtOnce];
        double xs[kTermsAtOnce], ys[kTermsAtOnce] = {};
#pragma unroll
        for (int e = 0; e < kTermsAtOnce; ++e) exists[e] = e * step < along.length - term;
        const auto load = [&](const Elements &from, int array, auto &values) {
            const int64_t stride = along.strides[array];
            load_floats(from, start[array] + term * stride, step * stride, exists, values);
        };
        load(x, 1, xs);
        if (kHasPartners<Total>) load(y, 2, ys);
#pragma unroll
        for (int e = 0; e < kTermsAtOnce; ++e)
            if (exists[e]) total.take(xs[e], ys[e], term + e * step);
    }
}

// The reduced axes come first in `axes`.
template <class Total>
__global__ void __launch_bounds__(kBlockThreads)
    reduce(Shares shares, Total total, Elements out, Elements x, Elements y, Total *of_part,
           int reduced_count, const BLASGPU_GRID_CONSTANT Axes axes) {
    using V = typename Total::Value;
    const Seat seat(shares);
    const Offsets start = axes.offsets(seat.result, reduced_count);
    const int64_t step = shares.parts * seat.slices;
    int64_t term = seat.exists ? seat.part * seat.slices + seat.slice : shares.terms;
    follow_previous_kernel();
    if constexpr (std::is_same_v<V, double>)
        if (reduced_count == 1 && is_real_float(x) && (!kHasPartners<Total> || is_real_float(y)))
            take_floats(total, x, y, start, axes[0], term, step), term = shares.terms;
#pragma unroll 1
    for (; term < shares.terms; term += step) {
        const Offsets at = axes.offsets(term, 0, reduced_count);
        total.take(x.get<V>(start[1] + at[1]),
                   kHasPartners<Total> ? y.get<V>(start[2] + at[2]) : V{}, at[Reduction::kIndex]);
    }
    join_slices(seat, total);
    if (!seat.exists || seat.slice > 0) return;
    if (shares.parts == 1) return total.give([&](auto result) { out.set(start[0], result); });
    of_part[seat.result * shares.parts + seat.part] = total;
}

template <class Total>
__global__ void __launch_bounds__(kBlockThreads)
    join_parts(Shares shares, Total total, Elements out, const Total *of_part,
               const BLASGPU_GRID_CONSTANT Axes kept) {
    const Seat seat(shares);
    follow_previous_kernel();
    for (int part = seat.slice; seat.exists && part < shares.terms; part += seat.slices)
        total.join(of_part[seat.result * shares.terms + part]);
    join_slices(seat, total);
    if (seat.exists && seat.slice == 0)
        total.give([&](auto result) { out.set(kept.offsets(seat.result)[0], result); });
}

} // namespace

void queue_verb(Pass &pass, const Reduction &problem) {
    Axes kept, axes;
    problem.split_axes(kept, axes);
    Shares shares(kept, axes[0], axes.elements());
    shares.cut_into_parts(4096); // several waves, so that the last one's idle room counts little
    const int reduced_count = axes.count();
    for (int i = 0; i < kept.count(); ++i) axes.add(kept[i]);

    with_total(problem, shares.terms, [&](auto none) {
        using Total = decltype(none);
        const Elements out(problem.out);
        Total *of_part = shares.take_room<Total>(pass);
        launch<reduce<Total>>(pass, shares.blocks(), shares, none, out, Elements(problem.x),
                              Elements(problem.y), of_part, reduced_count, axes);
        if (shares.parts == 1) return;
        const Shares joining(shares.results, shares.parts, true);
        launch<join_parts<Total>>(pass, joining.blocks(), joining, none, out,
                                  static_cast<const Total *>(of_part), kept);
    });
}

} // namespace blasgpu::cuda
