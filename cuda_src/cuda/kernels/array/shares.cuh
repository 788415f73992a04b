// How reductions and running totals share out their terms. A block serves a few results, and its
// threads form slices that each take some terms of those. Long ones are also cut into parts, each
// with a block of its own. It depends on the shape alone, so that the bits repeat.
#pragma once

#include "array/axes.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

struct Shares {
    // A slice is to have about `terms_for_each`.
    Shares(const Axes &of_results, const Axis &first_of_terms, int64_t terms, int terms_for_each)
        : Shares(of_results.elements(), terms, terms_for_each,
                 pace_of(first_of_terms.strides[1]) - 1 < pace_of(of_results[0].strides[1]) - 1) {}
    Shares(int64_t results, int64_t terms, int terms_for_each, bool terms_lie_close)
        : results(results), terms(terms), terms_lie_close(terms_lie_close) {
        // Either way, a warp's load should use whole sectors of memory.
        constexpr int warp_bits = 5, sector_bits = 3;
        const int least =
            terms_lie_close ? std::clamp(ceil_log2(terms) - sector_bits, 0, sector_bits) : 0;
        const int most =
            kBlockBits - (terms_lie_close ? 0 : std::min(ceil_log2(results), warp_bits));
        slice_bits = std::clamp(ceil_log2(ceil_div(terms, terms_for_each)), least, most);
        groups = ceil_div(results, kBlockThreads >> slice_bits);
    }
    // Until there are that many blocks, or each thread has few terms left.
    void cut_into_parts(int64_t wanted_blocks) {
        constexpr int few = 32;
        parts = std::max<int64_t>(1, std::min(wanted_blocks / groups, (terms >> slice_bits) / few));
    }
    int64_t blocks() const { return groups * parts; }
    // For a total of each part, if there are several.
    template <class Total>
    Total *take_room(Pass &pass) const {
        return static_cast<Total *>(pass.take(parts > 1 ? results * parts * sizeof(Total) : 0));
    }

    int64_t results, terms;
    bool terms_lie_close; // in memory, so that neighbouring threads should take those of one result
    int slice_bits;
    unsigned parts = 1;
    int64_t groups;
};

// A thread's share.
struct Seat {
    __device__ explicit Seat(const Shares &shares) : slices(1 << shares.slice_bits) {
        // Volatile, so that a kernel can find its seat again, and need not keep it in registers.
        unsigned thread, block;
        asm volatile("mov.u32 %0, %%tid.x; mov.u32 %1, %%ctaid.x;" : "=r"(thread), "=r"(block));
        const int lane_bits = kBlockBits - shares.slice_bits;
        const bool close = shares.terms_lie_close;
        slice = close ? thread & (slices - 1) : thread >> lane_bits;
        const int lane = close ? thread >> shares.slice_bits : thread & ((1 << lane_bits) - 1);
        first_thread = close ? lane * slices : lane, pace = close ? 1 : 1 << lane_bits;
        in_warp = min(slices, close ? 32 : max(32 >> lane_bits, 1));
        part = shares.parts == 1 ? 0 : block / unsigned(shares.groups);
        result = (int64_t(block - part * unsigned(shares.groups)) << lane_bits) + lane;
        exists = result < shares.results;
    }
    // The thread that has that slice of the same result.
    __device__ int thread_of(int other) const { return first_thread + other * pace; }

    int slices, slice, first_thread, pace;
    int in_warp; // how many slices of one result a warp has
    unsigned part;
    int64_t result;
    bool exists;
};

} // namespace blasgpu::cuda
