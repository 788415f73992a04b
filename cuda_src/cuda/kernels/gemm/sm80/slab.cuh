// One step of an FP16, BF16 or TF32 operand, on its way to shared memory and there.
#pragma once

#include "cuda/kernels/gemm/sm80/patch.cuh"
#include "cuda/kernels/guarded_access.cuh"

namespace blasgpu::cuda::sm80 {

// Copies take aligned chunks or words. So a run that is made of neither arrives shifted, with its
// end in `tails`.
template <int Lines, int StageBytes, bool TakesAnyAlignment>
struct alignas(128) Slab {
    uint4 chunks[Lines * StageBytes / 16];
    uint4 tails[std::max(Lines, StageBytes / 2)];
};
template <int Lines, int StageBytes>
struct alignas(128) Slab<Lines, StageBytes, false> {
    uint4 chunks[Lines * StageBytes / 16];
};

// Otherwise it would merge what is added to this value, and keep a register for each sum.
__device__ inline unsigned unknown_to_compiler(unsigned value) {
    asm("mov.b32 %0, %0;" : "+r"(value));
    return value;
}
template <class T>
__device__ T *unknown_to_compiler(T *pointer) {
    asm("mov.b64 %0, %0;" : "+l"(pointer));
    return pointer;
}

// It keeps the operand's runs, whose chunks change places so that eight never meet in a bank.
template <class T, int Lines, int StageBytes, bool KMajor>
struct SlabLayout {
    static constexpr int kDepth = StageBytes / sizeof(T);
    static constexpr int kRuns = KMajor ? Lines : kDepth, kRunLength = KMajor ? kDepth : Lines;
    static constexpr int kRunChunks = kRunLength / kVectorLength<T>;
    static_assert(kRunChunks >= 4 && kRunChunks <= 32 && (KMajor || kIsHalf<T>));

    __device__ static unsigned place(unsigned run, unsigned chunk) {
        return run * kRunChunks + (chunk ^ (kRunChunks == 4 ? run / 2 % 4 : run % 8));
    }
    // Squares that differ only in their runs are a constant distance apart, and share a register.
    __device__ static auto runs_in(const uint4 *chunks) {
        return [start = shared_address(chunks)](int line, int chunk, int run, int lines_on,
                                                int chunks_on) {
            const unsigned own = KMajor ? place(line + run, chunk + chunks_on)
                                        : place(8 * chunk + run, unsigned(line + lines_on) / 8);
            return start + unknown_to_compiler(16 * own) +
                   16 * kRunChunks * (KMajor ? lines_on : 8 * chunks_on);
        };
    }
};

// One thread's part in copying step after step. What lies beyond k becomes zeros.
template <class T, int Lines, int StageBytes, bool KMajor, int Threads, bool TakesAnyAlignment>
class SlabCopier {
    using Layout = SlabLayout<T, Lines, StageBytes, KMajor>;
    using Memory = Slab<Lines, StageBytes, TakesAnyAlignment>;
    static constexpr int kRunsAtOnce = Threads / Layout::kRunChunks;
    // So all of a thread's runs are shifted alike.
    static_assert(Layout::kRuns % kRunsAtOnce == 0 && kRunsAtOnce % 8 == 0);
    static constexpr int kRunWords = 4 * Layout::kRunChunks;
    static constexpr bool kHasSpareRegisters = Threads <= 128;
    enum class Unit { kChunk, kWord, kShiftedChunk };

public:
    __device__ SlabCopier(const LineSet<T> &operand, const Piece &piece, int tile, int64_t k,
                          unsigned thread)
        : thread_(thread), ld_(operand.ld),
          lines_(operand.lines_from(int64_t(tile) * Lines, Lines)), unit_(unit_of(operand, k)) {
        const T *start = operand.at(piece.item, int64_t(tile) * Lines, piece.first_k);
        if (unit_ == Unit::kWord) {
            shift_ = 0, next_ = start + thread / kRunWords * ld_ + thread % kRunWords * 2;
            return;
        }
        start += run() * ld_;
        shift_ = TakesAnyAlignment ? reinterpret_cast<uintptr_t>(start) % 16 : 0;
        next_ = start - shift_ / sizeof(T) + chunk() * kVectorLength<T>;
    }

    __device__ bool has_all_lines() const { return lines_ == Lines; }
    // For a whole step of such a tile, in aligned runs.
    __device__ void start_whole(Memory &slab) {
        for_each_chunk<true>(slab, [](uint4 &to, const T *from, int, int, bool) {
            async_copy_first(shared_address(&to), from, 16);
        });
    }

    // `end` is that of the operand's memory.
    __device__ void start(Memory &slab, int k_left, uintptr_t end) {
        if (unit_ == Unit::kWord)
            start_words(slab, k_left);
        else if (k_left >= Layout::kDepth + kVectorLength<T>)
            start_inner(slab);
        else
            start_any(slab, k_left, end);
    }

    // By a whole warp, once its copies have landed: moves its runs into place.
    __device__ void settle(Memory &slab) const {
        if constexpr (TakesAnyAlignment) {
            if (unit_ != Unit::kShiftedChunk) return;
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
    __device__ int run() const { return thread_ / Layout::kRunChunks; }
    __device__ int chunk() const { return thread_ % Layout::kRunChunks; }
    __device__ bool ends_run() const { return chunk() == Layout::kRunChunks - 1; }
    __device__ uint4 &own(Memory &slab, int i) const {
        return (slab.chunks + Layout::place(run(), chunk()))[i * Layout::kRunChunks];
    }
    __device__ void advance() { next_ += Layout::kDepth * (KMajor ? 1 : ld_); }

    __device__ static Unit unit_of(const LineSet<T> &operand, int64_t k) {
        if (!TakesAnyAlignment || operand.aligned_runs) return Unit::kChunk;
        const int64_t distances = operand.ld | operand.stride | (KMajor ? k : operand.lines);
        const bool has_words =
            reinterpret_cast<uintptr_t>(operand.data) % 4 == 0 && distances % 2 == 0;
        return has_words ? Unit::kWord : Unit::kShiftedChunk;
    }

    // Here and below, lines that do not exist reach only sums that are never written.
    __device__ void start_words(Memory &slab, int k_left) {
        if constexpr (TakesAnyAlignment) {
            constexpr int gap = Threads / kRunWords;
            const unsigned thread = thread_index_anew();
            const int run = thread / kRunWords, word = thread % kRunWords;
            const T *from = next_;
#pragma unroll
            for (int i = 0; i < Layout::kRuns; i += gap, from += gap * ld_) {
                const int line = KMajor ? run + i : 2 * word, k = KMajor ? 2 * word : run + i;
                const uint4 *chunk = slab.chunks + Layout::place(run + i % 8, word / 4) +
                                     i / 8 * 8 * Layout::kRunChunks;
                async_copy<4>(shared_address(chunk) + word % 4 * 4, from, line < lines_,
                              k >= k_left);
            }
            advance();
        }
    }

    // Calls `copy(to, from, i, chunks_on, wanted)` for each chunk, of this thread's run `i`.
    template <bool Unrolls, class Copy>
    __device__ void for_each_chunk(Memory &slab, Copy copy) {
        const T *from = next_;
#pragma unroll(Unrolls ? Layout::kRuns : 1)
        for (int i = 0; i < Layout::kRuns; i += kRunsAtOnce) {
            copy(own(slab, i), from, i, 0, true);
            if constexpr (TakesAnyAlignment)
                copy(slab.tails[run() + i], from + kVectorLength<T>, i, 1, shift_ && ends_run());
            from = unknown_to_compiler(from + kRunsAtOnce * ld_);
        }
        advance();
    }

    // With a chunk of k after this step, whole chunks stay within the operand.
    __device__ void start_inner(Memory &slab) {
        const int runs_left = lines_ - run();
        const int bytes_left = lines_ * int(sizeof(T)) + shift_ - 16 * chunk();
        for_each_chunk<kHasSpareRegisters>(
            slab, [&](uint4 &to, const T *from, int i, int chunks_on, bool wanted) {
                const bool exists = KMajor ? i < runs_left : 16 * chunks_on < bytes_left;
                async_copy_first(shared_address(&to), from, 16, wanted && exists);
            });
    }

    __device__ void start_any(Memory &slab, int k_left, uintptr_t end) {
        const int runs = (KMajor ? lines_ : k_left) - run();
        const int bytes_left = min(KMajor ? k_left : lines_, Layout::kRunLength) * int(sizeof(T)) +
                               shift_ - 16 * chunk();
        for_each_chunk<kHasSpareRegisters>(slab, [&](uint4 &to, const T *from, int i, int chunks_on,
                                                     bool wanted) {
            const int bytes = wanted && i < runs ? min(max(bytes_left - 16 * chunks_on, 0), 16) : 0;
            if (__builtin_expect(bytes == 0 || reinterpret_cast<uintptr_t>(from) + 16 <= end, 1))
                async_copy_first(shared_address(&to), from, bytes, wanted);
            else
                copy_by_words(to, from, bytes);
        });
    }

    // For a chunk that crosses the end of the operand, since memory checkers count all 16 bytes of
    // a copy as read. Only half a word makes the thread wait.
    __device__ static void copy_by_words(uint4 &to, const T *from, int bytes) {
#pragma unroll 1
        for (int i = 0; i < 4; ++i) {
            uint32_t &word = reinterpret_cast<uint32_t *>(&to)[i];
            const auto *source = reinterpret_cast<const uint16_t *>(from) + 2 * i;
            if (4 * i + 4 <= bytes)
                async_copy<4>(shared_address(&word), source, true, false);
            else
                word = load_if(4 * i < bytes, source);
        }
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

    const unsigned thread_;
    const int64_t ld_;
    const int lines_;
    const Unit unit_;
    int shift_; // in bytes
    const T *next_;
};

} // namespace blasgpu::cuda::sm80
