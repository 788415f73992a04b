// Shares out the elements of a matrix among threads, in the order of memory.
#pragma once

#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

// A thread takes `Places` places, a few lanes apart, in each of `Count` neighbouring runs.
template <int Places, int Count>
class Sheet {
public:
    static constexpr int kPlaces = Places, kRuns = Count;

    class Patch {
    public:
        __device__ Patch(const Runs &runs, int64_t i, int64_t j, int gap)
            : i_(i), j_(j), gap_(gap) {
#pragma unroll
            for (int r = 0; r < Count; ++r) {
                const int64_t run = j + r;
                starts_[r] = runs.start(run) + i;
                first_[r] = within(runs.first(run) - i, Places * gap);
                end_[r] = run < runs.count ? within(runs.end(run) - i, Places * gap) : 0;
            }
        }

        __device__ int64_t place(int p) const { return i_ + p * gap_; }
        __device__ int64_t run(int r) const { return j_ + r; }
        __device__ int64_t offset(int p, int r) const { return starts_[r] + p * gap_; }
        __device__ bool holds(int p, int r) const {
            return p * gap_ >= first_[r] && p * gap_ < end_[r];
        }
        __device__ bool is_empty() const {
            bool any = false;
#pragma unroll
            for (int r = 0; r < Count; ++r) any |= first_[r] < end_[r];
            return !any;
        }

        template <class Body>
        __device__ static void for_each(Body body) {
#pragma unroll
            for (int e = 0; e < Places * Count; ++e) body(e % Places, e / Places);
        }

    private:
        const int64_t i_, j_;
        const int gap_;
        int64_t starts_[Count];
        int first_[Count], end_[Count];
    };

    explicit Sheet(const Runs &runs)
        : gap_bits_(std::min(ceil_log2(ceil_div(runs.length, Places)), floor_log2(kBlockThreads))),
          blocks_along_(ceil_div(runs.length, Places << gap_bits_)),
          blocks_(blocks_along_ * ceil_div(runs.count, Count * (kBlockThreads >> gap_bits_))) {}

    int64_t blocks() const { return blocks_; }

    __device__ Patch patch(const Runs &runs) const {
        const int gap = 1 << gap_bits_;
        const int64_t group = int64_t(blockIdx.x / blocks_along_) * (kBlockThreads >> gap_bits_);
        return {runs,
                int64_t(blockIdx.x % blocks_along_) * (Places * gap) + (threadIdx.x & (gap - 1)),
                (group + (threadIdx.x >> gap_bits_)) * Count, gap};
    }

private:
    int gap_bits_;
    unsigned blocks_along_;
    int64_t blocks_;
};

} // namespace blasgpu::cuda
