// How reductions and running totals share out their terms. A block serves a few results, and its
// threads form slices that each take some terms of those. Long ones are also cut into parts, each
// with a block of its own. It depends on the shape alone, so that the bits repeat.
#pragma once

#include "array/axes.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

constexpr int kBlockBits = floor_log2(kBlockThreads);
constexpr int kTermsAtOnce = 8; // of one thread

struct Shares {
    Shares(const Axes &of_results, const Axis &first_of_terms, int64_t terms)
        : Shares(of_results.elements(), terms,
                 pace_of(first_of_terms.strides[1]) - 1 < pace_of(of_results[0].strides[1]) - 1) {}
    Shares(int64_t results, int64_t terms, bool terms_lie_close)
        : results(results), terms(terms), terms_lie_close(terms_lie_close) {
        constexpr int warp_bits = 5;
        const int most =
            kBlockBits - (terms_lie_close ? 0 : std::min(ceil_log2(results), warp_bits));
        slice_bits = std::min(ceil_log2(ceil_div(terms, kTermsAtOnce)), most);
        groups = ceil_div(results, kBlockThreads >> slice_bits);
    }
    // Until there are that many blocks, or each thread has few terms left.
    void cut_into_parts(int64_t wanted_blocks) {
        const int64_t most = (terms >> slice_bits) / (4 * kTermsAtOnce);
        parts = std::max<int64_t>(1, std::min(wanted_blocks / groups, most));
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
    __device__ explicit Seat(const Shares &shares)
        : slices(1 << shares.slice_bits), lanes(kBlockThreads >> shares.slice_bits),
          part(blockIdx.x % shares.parts) {
        const int lane_bits = kBlockBits - shares.slice_bits;
        const bool close = shares.terms_lie_close;
        slice = close ? threadIdx.x & (slices - 1) : threadIdx.x >> lane_bits;
        const int lane = close ? threadIdx.x >> shares.slice_bits : threadIdx.x & (lanes - 1);
        first_thread = close ? lane * slices : lane, pace = close ? 1 : lanes;
        result = int64_t(blockIdx.x / shares.parts) * lanes + lane;
        exists = result < shares.results;
    }
    // The thread that has that slice of the same result.
    __device__ int thread_of(int other) const { return first_thread + other * pace; }

    int slices, lanes;
    unsigned part;
    int slice, first_thread, pace;
    int64_t result;
    bool exists;
};

} // namespace blasgpu::cuda
