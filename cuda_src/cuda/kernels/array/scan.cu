// Running totals along one axis. A block walks its part of a few lines a chunk at a time, in which
// each slice has adjacent terms. If lines are cut, a first launch finds the total of each part. A
// scan in one pass would add in an order that depends on timing.
#include "cuda/kernels/array/elements.cuh"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/array/shares.cuh"

namespace blasgpu::cuda {
namespace {

// Joins the `own` totals of all slices to `carry`. It returns what that is just before this slice.
template <class Total>
__device__ Total carry_over_slices(const Seat &seat, Total own, Total &carry) {
    __shared__ Total up_to[kBlockThreads];
    for (int gap = 1;; gap *= 2) {
        __syncthreads();
        up_to[threadIdx.x] = own;
        __syncthreads();
        if (gap == seat.slices) break;
        if (seat.slice < gap) continue;
        Total earlier = up_to[seat.thread_of(seat.slice - gap)];
        earlier.join(own), own = earlier;
    }
    Total before = carry;
    if (seat.slice > 0) before.join(up_to[seat.thread_of(seat.slice - 1)]);
    carry.join(up_to[seat.thread_of(seat.slices - 1)]);
    return before;
}

// Without `writes`, it only fills `of_part`.
template <class Total>
__global__ void __launch_bounds__(kBlockThreads)
    scan(Shares shares, Total none, bool writes, Elements out, Elements x, Total *of_part,
         int64_t part_length, Axis along, const BLASGPU_GRID_CONSTANT Axes lines) {
    using V = typename Total::Value;
    const Seat seat(shares);
    const Offsets start = lines.offsets(seat.result);
    Total *parts = of_part + seat.result * shares.parts;
    follow_previous_kernel();
    Total carry = none;
    if (writes && seat.part > 0) {
        Total own = none;
        for (unsigned part = seat.slice; seat.exists && part < seat.part; part += seat.slices)
            own.join(parts[part]);
        carry_over_slices(seat, own, carry);
    }
    const int64_t begin = seat.part * part_length, end = min(begin + part_length, along.length);
    for (int64_t chunk = begin; chunk < end; chunk += seat.slices * kTermsAtOnce) {
        const int64_t first = chunk + seat.slice * kTermsAtOnce;
        const int count = seat.exists ? within(end - first, kTermsAtOnce) : 0;
        const auto take_terms = [&](Total total, bool stores) {
#pragma unroll 1
            for (int64_t term = first; term < first + count; ++term) {
                total.take(x.get<V>(start[1] + term * along.strides[1]), {}, term);
                if (stores)
                    total.give([&](auto sum) { out.set(start[0] + term * along.strides[0], sum); });
            }
            return total;
        };
        const Total before = carry_over_slices(seat, take_terms(none, false), carry);
        if (writes) take_terms(before, true);
    }
    if (!writes && seat.exists && seat.slice == 0) parts[seat.part] = carry;
}

} // namespace

void queue_verb(Pass &pass, const Scan &problem) {
    const Views views{&problem.out, &problem.x};
    const Axes lines = Axes::beside(views, problem.back);
    const Axis along = Axis::of(views, problem.back);
    Shares shares(lines, along, along.length);
    shares.cut_into_parts(1024);
    const int64_t part_length =
        round_up(ceil_div(along.length, shares.parts), kTermsAtOnce << shares.slice_bits);
    with_running_total(problem.op, problem, [&](auto none) {
        using Total = decltype(none);
        Total *of_part = shares.take_room<Total>(pass);
        for (const bool writes : {false, true})
            if (writes || shares.parts > 1)
                launch<scan<Total>>(pass, shares.blocks(), shares, none, writes,
                                    Elements(problem.out), Elements(problem.x), of_part,
                                    part_length, along, lines);
    });
}

} // namespace blasgpu::cuda
