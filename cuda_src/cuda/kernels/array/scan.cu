// Running totals along one axis. A block walks its part of a few lines a chunk at a time, in which
// each slice has adjacent terms. If lines are cut, a first launch finds the total of each part. A
// scan in one pass would add in an order that depends on timing.
#include "cuda/kernels/array/elements.cuh"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/array/shares.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kAdjacent = 8; // terms of one slice

// Joins the `own` totals of all slices to `carry`. It returns what that is just before this slice.
// A barrier must come between two calls.
template <class Total>
__device__ Total carry_over_slices(const Seat &seat, Total own, Total &carry) {
    __shared__ Total up_to[kBlockThreads]; // from the first slice in the same warp
    const int place = seat.slice & (seat.in_warp - 1);
#pragma unroll 1
    for (int gap = 1; gap < seat.in_warp; gap *= 2) {
        Total earlier = by_words(
            own, [&](unsigned word) { return __shfl_up_sync(~0u, word, gap * seat.pace); });
        earlier.join(own);
        if (place >= gap) own = earlier;
    }
    up_to[threadIdx.x] = own;
    __syncthreads();
    Total before = carry;
#pragma unroll 1
    for (int first = 0; first < seat.slices; first += seat.in_warp) {
        if (first == seat.slice - place) before = carry;
        carry.join(up_to[seat.thread_of(first + seat.in_warp - 1)]);
    }
    if (place > 0) before.join(up_to[seat.thread_of(seat.slice - 1)]);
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
    // Slices take turns in loading and storing, and trade their terms here.
    __shared__ V of_thread[kBlockThreads][kAdjacent + 1];
    const auto traded = [&](int turn) -> V & {
        const unsigned term = turn * seat.slices + seat.slice;
        return of_thread[seat.thread_of(term / kAdjacent)][term % kAdjacent];
    };
    for (int64_t chunk = begin; chunk < end; chunk += seat.slices * kAdjacent) {
        const int terms = seat.exists ? within(end - chunk, seat.slices * kAdjacent) : 0;
        const int turns = (terms - seat.slice + seat.slices - 1) >> shares.slice_bits;
        const auto first = [&](int array) {
            return start[array] + (chunk + seat.slice) * along.strides[array];
        };
        V values[kAdjacent];
        x.get_batch(first(1), seat.slices * along.strides[1], turns, values);
#pragma unroll
        for (int turn = 0; turn < kAdjacent; ++turn) traded(turn) = values[turn];
        __syncthreads();
        const int first_own = seat.slice * kAdjacent;
        Total total = none;
#pragma unroll
        for (int e = 0; e < kAdjacent; ++e) {
            values[e] = of_thread[threadIdx.x][e];
            if (first_own + e < terms) total.take(values[e], {}, chunk + first_own + e);
        }
        total = carry_over_slices(seat, total, carry);
        if (!writes) continue;
#pragma unroll
        for (int e = 0; e < kAdjacent; ++e) {
            total.take(values[e], {}, chunk + first_own + e);
            of_thread[threadIdx.x][e] = total.value();
        }
        __syncthreads();
        with_writer<V>(out.data, out.type, [&](auto write) {
            int64_t offset = first(0);
#pragma unroll 1
            for (int turn = 0; turn < turns; ++turn, offset += seat.slices * along.strides[0])
                write(offset, traded(turn));
        });
    }
    if (!writes && seat.exists && seat.slice == 0) parts[seat.part] = carry;
}

} // namespace

void queue_verb(Pass &pass, const Scan &problem) {
    const Views views{&problem.out, &problem.x};
    const Axes lines = Axes::beside(views, problem.back);
    const Axis along = Axis::of(views, problem.back);
    Shares shares(lines, along, along.length, kAdjacent);
    shares.cut_into_parts(1024);
    const int64_t part_length =
        round_up(ceil_div(along.length, shares.parts), kAdjacent << shares.slice_bits);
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
