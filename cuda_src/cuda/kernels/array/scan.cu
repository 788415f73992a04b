// Running totals along one axis. A block walks its part of a few lines a chunk at a time, in which
// each slice has adjacent terms. If lines are cut, a first launch finds the total of each part. A
// scan in one pass would add in an order that depends on timing.
#include "cuda/kernels/array/elements.cuh"
#include "cuda/kernels/array/float_totals.cuh"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/array/shares.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kAdjacent = 8; // terms of one slice

template <class Total>
struct Room {
    Total up_to[kBlockThreads]; // from the first slice in the same warp
    // Slices take turns in loading and storing, and trade their terms here.
    typename Total::Value of_thread[kBlockThreads][kAdjacent + 1];
};

// Joins the `own` totals of all slices to `carry`. It returns what that is just before this slice.
// A barrier must come between two calls.
template <class Total>
__device__ Total carry_over_slices(const Seat &seat, Total own, Total &carry, Total *up_to) {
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

// A thread's view of its block's part of the lines.
struct Walk {
    const Shares &shares;
    Seat seat;
    bool writes;
    const Elements &out, &x;
    const Axis &along;
    Offsets start;
    int64_t chunk, end;

    // Moves on to the end, or to the first chunk in which a total is not safe.
    template <class Total>
    __device__ void go_on(Total &carry, const Total &none, Room<Total> &room) {
        using V = typename Total::Value;
        const auto traded = [&](int turn) -> V & {
            const unsigned term = turn * seat.slices + seat.slice;
            return room.of_thread[seat.thread_of(term / kAdjacent)][term % kAdjacent];
        };
        for (; chunk < end; chunk += seat.slices * kAdjacent) {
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
            Total total = none, next_carry = carry;
#pragma unroll
            for (int e = 0; e < kAdjacent; ++e) {
                values[e] = room.of_thread[threadIdx.x][e];
                if (first_own + e < terms) total.take(values[e], {}, chunk + first_own + e);
            }
            total = carry_over_slices(seat, total, next_carry, room.up_to);
            if (writes) {
#pragma unroll
                for (int e = 0; e < kAdjacent; ++e) {
                    total.take(values[e], {}, chunk + first_own + e);
                    room.of_thread[threadIdx.x][e] = total.value();
                }
            }
            if constexpr (kIsInFloats<Total>) {
                if (__syncthreads_or(!total.is_safe() || !next_carry.is_safe())) return;
            } else if (writes) {
                __syncthreads();
            }
            carry = next_carry;
            if (!writes) continue;
            with_writer<V>(out.data, out.type, [&](auto write) {
                int64_t offset = first(0);
#pragma unroll 1
                for (int turn = 0; turn < turns; ++turn, offset += seat.slices * along.strides[0])
                    write(offset, traded(turn));
            });
        }
    }
};

// Without `writes`, it only fills `of_part`. The twin's registers would slow a kernel that does not
// try it.
template <class Total, bool TriesTwin>
__global__ void __launch_bounds__(kBlockThreads)
    scan(Shares shares, Start<Total> start, bool writes, Elements out, Elements x, Total *of_part,
         int64_t part_length, Axis along, const BLASGPU_GRID_CONSTANT Axes lines) {
    using Twin = std::conditional_t<TriesTwin, InFloats<Total>, Total>;
    __shared__ union {
        Room<Total> own;
        Room<Twin> twins;
    } room;
    const Seat seat(shares);
    const int64_t begin = seat.part * part_length, end = min(begin + part_length, along.length);
    Walk walk{shares, seat, writes, out, x, along, lines.offsets(seat.result), begin, end};
    Total *parts = of_part + seat.result * shares.parts;
    follow_previous_kernel();
    Total carry = start.none;
    const bool follows_parts = writes && seat.part > 0;
    if (follows_parts) {
        Total own = start.none;
        for (unsigned part = seat.slice; seat.exists && part < seat.part; part += seat.slices)
            own.join(parts[part]);
        carry_over_slices(seat, own, carry, room.own.up_to);
        __syncthreads();
    }
    if constexpr (TriesTwin) {
        Twin twin = follows_parts ? Twin(carry) : start.twin;
        walk.go_on(twin, start.twin, room.twins);
        if (writes && walk.chunk >= end) return;
        if (walk.chunk > begin) carry = start.in_double(twin);
    }
    walk.go_on(carry, start.none, room.own);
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
        const Start<Total> start(none, problem, problem.op, pass.gpu);
        const auto queue = [&](auto tries_twin) {
            for (const bool writes : {false, true})
                if (writes || shares.parts > 1)
                    launch<scan<Total, decltype(tries_twin)::value>>(
                        pass, shares.blocks(), shares, start, writes, Elements(problem.out),
                        Elements(problem.x), of_part, part_length, along, lines);
        };
        if constexpr (Start<Total>::kHasTwin)
            if (start.tries_twin) return queue(std::true_type{});
        queue(std::false_type{});
    });
}

} // namespace blasgpu::cuda
