// One step of an FP16, BF16 or TF32 operand, on its way to shared memory and there.
#pragma once

#include "cuda/kernels/gemm/sm80/patch.cuh"
#include "cuda/kernels/guarded_access.cuh"

namespace blasgpu::cuda::sm80 {

// Copies take aligned chunks. So a run that is not aligned arrives shifted, with its end in
// `tails`.
template <int Lines, bool TakesAnyAlignment>
struct alignas(128) Slab {
    uint4 chunks[Lines * kStageChunks];
    uint4 tails[Lines];
};
template <int Lines>
struct alignas(128) Slab<Lines, false> {
    uint4 chunks[Lines * kStageChunks];
};

// It keeps the operand's runs, whose chunks change places so that eight never meet in a bank.
template <class T, int Lines, bool KMajor>
struct SlabLayout {
    static constexpr int kDepth = kStageBytes / sizeof(T);
    static constexpr int kRuns = KMajor ? Lines : kDepth, kRunLength = KMajor ? kDepth : Lines;
    static constexpr int kRunChunks = kRunLength / kVectorLength<T>;
    static_assert(kRunChunks >= 4 && kRunChunks <= 32 && (KMajor || kIsHalf<T>));

    __device__ static unsigned place(unsigned run, unsigned chunk) {
        return run * kRunChunks + (chunk ^ (kRunChunks == 4 ? run / 2 % 4 : run % 8));
    }
    __device__ static auto runs_in(const uint4 *chunks) {
        return [start = shared_address(chunks)](int line, int chunk, int run) {
            return start +
                   16 * (KMajor ? place(line + run, chunk) : place(8 * chunk + run, line / 8));
        };
    }
};

// One thread's part in copying step after step. What lies beyond the operand becomes zeros.
template <class T, int Lines, bool KMajor, int Threads, bool TakesAnyAlignment>
class SlabCopier {
    using Layout = SlabLayout<T, Lines, KMajor>;
    using Memory = Slab<Lines, TakesAnyAlignment>;
    static constexpr int kRunsAtOnce = Threads / Layout::kRunChunks;
    // So all of a thread's runs are shifted alike.
    static_assert(Layout::kRuns % kRunsAtOnce == 0 && kRunsAtOnce % 8 == 0);

public:
    __device__ SlabCopier(const LineSet<T> &operand, const Piece &piece, int tile)
        : ld_(operand.ld), lines_(operand.lines_from(int64_t(tile) * Lines, Lines)),
          may_be_shifted_(TakesAnyAlignment && !operand.aligned_runs) {
        const T *start = operand.at(piece.item, int64_t(tile) * Lines, piece.first_k) + run() * ld_;
        shift_ = TakesAnyAlignment ? reinterpret_cast<uintptr_t>(start) % 16 : 0;
        next_ = start - shift_ / sizeof(T) + chunk() * kVectorLength<T>;
    }

    __device__ bool is_plain() const { return lines_ == Lines && !may_be_shifted_; }
    // For a whole step of a plain operand.
    __device__ void start_whole(Memory &slab) {
#pragma unroll
        for (int i = 0; i < Layout::kRuns; i += kRunsAtOnce)
            async_copy_first(shared_address(&own(slab, i)), next_ + i * ld_, 16);
        advance();
    }

    // `end` is that of the operand's memory.
    __device__ void start(Memory &slab, int k_left, uintptr_t end) {
        const int runs = (KMajor ? lines_ : k_left) - run();
        const int bytes_left = min(KMajor ? k_left : lines_, Layout::kRunLength) * int(sizeof(T)) +
                               shift_ - 16 * chunk();
#pragma unroll
        for (int i = 0; i < Layout::kRuns; i += kRunsAtOnce) {
            const auto copy = [&](uint4 &to, int chunks_on) {
                const int bytes = min(max(bytes_left - 16 * chunks_on, 0), 16);
                copy_chunk(to, next_ + i * ld_ + chunks_on * kVectorLength<T>, i < runs ? bytes : 0,
                           end);
            };
            copy(own(slab, i), 0);
            if constexpr (TakesAnyAlignment) {
                if (may_be_shifted_ && ends_run()) copy(slab.tails[run() + i], 1);
            }
        }
        advance();
    }

    // By a whole warp, once its copies have landed: moves its runs into place.
    __device__ void settle(Memory &slab) const {
        if constexpr (TakesAnyAlignment) {
            if (!may_be_shifted_) return;
            __syncwarp();
            uint4 settled[Layout::kRuns / kRunsAtOnce];
#pragma unroll
            for (int i = 0; i < Layout::kRuns; i += kRunsAtOnce) {
                const uint4 *after = ends_run()
                                         ? &slab.tails[run() + i]
                                         : &slab.chunks[Layout::place(run() + i, chunk() + 1)];
                settled[i / kRunsAtOnce] = shifted_back(own(slab, i), *after);
            }
            __syncwarp();
#pragma unroll
            for (int i = 0; i < Layout::kRuns; i += kRunsAtOnce)
                own(slab, i) = settled[i / kRunsAtOnce];
        }
    }

private:
    __device__ static int run() { return threadIdx.x / Layout::kRunChunks; }
    __device__ static int chunk() { return threadIdx.x % Layout::kRunChunks; }
    __device__ static bool ends_run() { return chunk() == Layout::kRunChunks - 1; }
    __device__ static uint4 &own(Memory &slab, int i) {
        return slab.chunks[Layout::place(run() + i, chunk())];
    }
    __device__ void advance() { next_ += Layout::kDepth * (KMajor ? 1 : ld_); }

    // A chunk that crosses the end of the operand goes by elements, since memory checkers count all
    // 16 bytes of a copy as read.
    __device__ static void copy_chunk(uint4 &to, const T *from, int bytes, uintptr_t end) {
        if (__builtin_expect(bytes == 0 || reinterpret_cast<uintptr_t>(from) + 16 <= end, 1))
            return async_copy_first(shared_address(&to), from, bytes);
#pragma unroll 1
        for (int i = 0; i < kVectorLength<T>; ++i)
            reinterpret_cast<T *>(&to)[i] = load_if(i * int(sizeof(T)) < bytes, from + i);
    }

    __device__ uint4 shifted_back(uint4 first, uint4 second) const {
        uint32_t words[] = {first.x,  first.y,  first.z,  first.w,
                            second.x, second.y, second.z, second.w};
#pragma unroll
        for (int i = 0; i < 6; ++i) words[i] = shift_ & 8 ? words[i + 2] : words[i];
#pragma unroll
        for (int i = 0; i < 5; ++i) words[i] = shift_ & 4 ? words[i + 1] : words[i];
        const auto word = [&](int i) {
            return __funnelshift_r(words[i], words[i + 1], 8 * shift_);
        };
        return {word(0), word(1), word(2), word(3)};
    }

    const int64_t ld_;
    const int lines_;
    const bool may_be_shifted_;
    int shift_; // in bytes
    const T *next_;
};

} // namespace blasgpu::cuda::sm80
