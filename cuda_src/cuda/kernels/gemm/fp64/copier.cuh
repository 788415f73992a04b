#pragma once

#include "cuda/kernels/gemm/fp64/layout.cuh"
#include "cuda/kernels/gemm/work.cuh"

namespace blasgpu::cuda::fp64 {

// One thread's part in copying step after step. A warpgroup covers some runs at a time, 16 bytes
// to a thread if alignment allows, and else one element.
template <class I, int Lines>
class SlabCopier {
    using T = typename I::Element;

public:
    __device__ explicit SlabCopier(const LineSet<T> &operand) : operand_(operand) {}

    __device__ void begin(const Piece &piece, int tile) {
        const int64_t first_line = int64_t(tile) * Lines;
        lines_ = operand_.lines_from(first_line, Lines);
        next_ = operand_.at(piece.item, first_line, piece.first_k);
    }

    __device__ bool has_all_lines_in_vectors() const { return lines_ == Lines && has_vectors(); }

    // For a whole step of such an operand. Each instruction here can delay the tensor cores.
    template <bool KMajor>
    __device__ void start_whole(const T *slab) {
        start<kVectorLength<T>, KMajor, true>(slab, threadIdx.x, I::kStep);
    }

    // Beyond `depth`, the slab gets zeros. Lines that do not exist keep what was there, since they
    // reach only sums that are never written.
    __device__ void start(const T *slab, int depth) {
        const unsigned thread = thread_index_anew();
        if (has_vectors())
            operand_.k_major ? start<kVectorLength<T>, true>(slab, thread, depth)
                             : start<kVectorLength<T>, false>(slab, thread, depth);
        else
            operand_.k_major ? start<1, true>(slab, thread, depth)
                             : start<1, false>(slab, thread, depth);
    }

private:
    __device__ bool has_vectors() const { return kVectorLength<T> == 1 || operand_.whole_vectors; }

    template <int Width, bool KMajor, bool Whole = false>
    __device__ void start(const T *slab, unsigned thread, int depth) {
        using Layout = SlabLayout<I, Lines, KMajor>;
        constexpr int abreast = Layout::kRunLength / Width;
        constexpr int runs_at_once = kWarpgroupThreads / abreast;
        static_assert(abreast <= kWarpgroupThreads);
        const int run = thread % kWarpgroupThreads / abreast, in_run = thread % abreast * Width;
        const int runs_left = Whole ? Layout::kRuns : (KMajor ? lines_ : depth) - run;
        const bool in_reach = Whole || in_run < (KMajor ? depth : lines_);

        const uint32_t to = shared_address(slab) + Layout::offset_in_runs(run, in_run);
        const T *from = next_ + run * operand_.ld + in_run;
        next_ += KMajor ? I::kStep : I::kStep * operand_.ld;
        if ((!KMajor && !in_reach) || (runs_at_once > Layout::kRuns && run >= Layout::kRuns))
            return;
#pragma unroll
        for (int i = 0; i < Layout::kRuns; i += runs_at_once, from += runs_at_once * operand_.ld)
            async_copy<Width * sizeof(T)>(Layout::moved(to, Layout::offset_in_runs(i, 0)), from,
                                          !KMajor || i < runs_left,
                                          KMajor ? !in_reach : i >= runs_left);
    }

    const LineSet<T> &operand_;
    const T *next_;
    int lines_;
};

} // namespace blasgpu::cuda::fp64
