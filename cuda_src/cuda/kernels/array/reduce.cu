// A reduction along any axes. The slices of a block take a result's terms in batches, and a second
// launch joins the parts of a long one.
#include "cuda/kernels/array/batches.cuh"
#include "cuda/kernels/array/each_element.cuh"
#include "cuda/kernels/array/launches.hpp"

namespace blasgpu::cuda {
namespace {

// Gives slice 0 the join of all slices.
template <class Total>
__device__ void join_slices(const Seat &seat, Total &total) {
    __shared__ Total of_thread[kBlockThreads];
#pragma unroll 1
    for (int gap = 1; gap < seat.in_warp; gap *= 2)
        total.join(by_words(
            total, [&](unsigned word) { return __shfl_down_sync(~0u, word, gap * seat.pace); }));
    if (seat.in_warp == seat.slices) return;
    if ((seat.slice & (seat.in_warp - 1)) == 0) of_thread[threadIdx.x] = total;
    __syncthreads();
    if (seat.slice > 0) return;
#pragma unroll 1
    for (int other = seat.in_warp; other < seat.slices; other += seat.in_warp)
        total.join(of_thread[seat.thread_of(other)]);
}

// `axes` has the other axes of the terms, and then those of the results but for the `slowest`.
template <class Total>
__global__ void __launch_bounds__(kBlockThreads, kHasPartners<Total> ? 2 : 4)
    reduce(Shares shares, Batches batches, Start<Total> start, Elements out, Elements x, Elements y,
           Total *of_part, Offsets slowest, const BLASGPU_GRID_CONSTANT Axes axes) {
    const auto start_of = [&](const Seat &seat) {
        return axes.offsets(seat.result, batches.other_axes, axes.count(), slowest);
    };
    follow_previous_kernel();
    start.try_each([&](auto total) {
        if (const Seat seat(shares); seat.exists)
            take_terms(total, x, y, start_of(seat), seat, shares, batches, axes);
        const Seat seat(shares);
        join_slices(seat, total);
        const bool has_result = seat.exists && seat.slice == 0;
        if constexpr (kIsInFloats<decltype(total)>)
            if (__syncthreads_or(has_result && !total.is_safe())) return false;
        if (has_result && shares.parts == 1)
            total.give([&, offset = start_of(seat)[0]](auto result) { out.set(offset, result); });
        else if (has_result)
            of_part[seat.result * shares.parts + seat.part] = start.in_double(total);
        return true;
    });
}

template <class Total>
__global__ void __launch_bounds__(kBlockThreads)
    join_parts(Shares shares, Total total, Elements out, const Total *of_part,
               const BLASGPU_GRID_CONSTANT Axes kept) {
    const Seat seat(shares);
    follow_previous_kernel();
    const int parts = seat.exists ? shares.terms : 0;
#pragma unroll 4
    for (int part = seat.slice; part < parts; part += seat.slices)
        total.join(of_part[seat.result * parts + part]);
    join_slices(seat, total);
    if (seat.exists && seat.slice == 0)
        total.give([&](auto result) { out.set(kept.offsets(seat.result)[0], result); });
}

// For results that have one batch each, where finding a seat would take most of the time.
template <class Total>
struct OneBatchStep {
    Start<Total> start;
    Elements out, x, y;
    Axis along;

    __device__ void operator()(const Offsets &at) const {
        start.try_each([&](auto total) {
            take_any_batch(total, x, y, along.length, at, along.strides);
            if constexpr (kIsInFloats<decltype(total)>)
                if (!total.is_safe()) return false;
            total.give([&](auto result) { out.set(at[0], result); });
            return true;
        });
    }
};

} // namespace

void queue_verb(Pass &pass, const Reduction &problem) {
    Axes kept, axes;
    problem.split_axes(kept, axes);
    Shares shares(kept, axes[0], axes.elements(), 32);
    // Either one wave of blocks, or so many that the last one's idle room counts little.
    constexpr int wave = 512;
    shares.cut_into_parts(shares.groups <= wave / 2 ? wave : 8 * wave);

    with_total(problem, shares.terms, [&](auto none) {
        using Total = decltype(none);
        using V = typename Total::Value;
        const Elements out(problem.out), x(problem.x), y(problem.y);
        const Start<Total> start(none, problem, problem.op, pass.gpu);
        if constexpr (std::is_same_v<V, double>)
            if (axes.count() <= 1 && shares.terms <= kBatchSize<V>)
                return queue_for_each(pass, kept, OneBatchStep<Total>{start, out, x, y, axes[0]});
        Total *of_part = shares.take_room<Total>(pass);
        const Batches batches(problem, axes, shares, kBatchSize<V>);
        const int last = std::max(kept.count() - 1, 0);
        for (int i = 0; i < last; ++i) axes.add(kept[i]);
        launch<reduce<Total>>(pass, shares.blocks(), shares, batches, start, out, x, y, of_part,
                              kept[last].strides, axes);
        if (shares.parts == 1) return;
        const Shares joining(shares.results, shares.parts, 4, true);
        launch<join_parts<Total>>(pass, joining.blocks(), joining, none, out,
                                  static_cast<const Total *>(of_part), kept);
    });
}

} // namespace blasgpu::cuda
