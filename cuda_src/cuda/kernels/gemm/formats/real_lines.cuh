// A and B as lines of real numbers, which is all that tensor cores take.
//
// A complex product is a real one with twice the k. A line of B becomes (re, im, re, im, ...), and
// a line of A becomes two: (re, -im, ...) for the real part of the result, and (im, re, ...) for
// the imaginary part. Those two lie 8 lines apart, so that one thread gets both parts of a sum.
#pragma once

#include "cuda/kernels/gemm/operands.cuh"
#include "cuda/plan/split_plan.hpp"

namespace blasgpu::cuda {

template <class T>
using RealOf = std::conditional_t<kIsComplex<T>, float, T>;
template <class T>
constexpr int kRealsIn = sizeof(T) / sizeof(RealOf<T>);

enum class Side { kA, kB };

// The row of A that one of its real lines comes from.
template <class T, class Index>
__device__ Index row_of_real_line(Index line) {
    return kIsComplex<T> ? line / 16 * 8 + line % 8 : line;
}

// What one real line makes of the elements of its row or column.
template <class T>
class RealLine {
public:
    template <class Index>
    __device__ RealLine(Side side, Index line)
        : doubled_(kIsComplex<T> && side == Side::kA), imaginary_(doubled_ && line / 8 % 2) {}

    template <int Count>
    __device__ void take_apart(const T (&elements)[Count], bool conjugated,
                               RealOf<T> (&reals)[Count * kRealsIn<T>]) const {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
            if constexpr (kIsComplex<T>) {
                const T z = conjugate_if(conjugated, elements[i]);
                reals[2 * i] = imaginary_ ? z.y : z.x;
                reals[2 * i + 1] = imaginary_ ? z.x : doubled_ ? -z.y : z.y;
            } else {
                reals[i] = elements[i];
            }
        }
    }

private:
    bool doubled_, imaginary_;
};

// Reads one real line, 32 bytes at a time. Everything beyond the operand reads as zero.
template <class T, bool KMajor>
class LineReader {
public:
    static constexpr int kElements = 32 / sizeof(T), kReals = kElements * kRealsIn<T>;

    // It reads no further than chunk `end`.
    __device__ LineReader(const LineSet<T> &operand, Side side, int64_t k, int64_t item,
                          int64_t real_line, int end)
        : operand_(operand), line_(side, real_line) {
        const int64_t line = side == Side::kA ? row_of_real_line<T>(real_line) : real_line;
        start_ = operand.at(item, line, 0);
        depth_ = line < operand.lines ? min(int(k), end * kElements) : 0;
    }

    __device__ void read(int chunk, RealOf<T> (&reals)[kReals]) const {
        line_.take_apart(fetch(chunk).at, operand_.conjugated, reals);
    }

private:
    struct alignas(16) Elements {
        T at[kElements];
    };

    __device__ Elements fetch(int chunk) const {
        const int count = depth_ - chunk * kElements;
        const T *from = start_ + chunk * kElements * step();
        if (KMajor && operand_.aligned_runs && count >= kElements)
            return *reinterpret_cast<const Elements *>(from);
        Elements values;
        if (!KMajor && count >= kElements) {
#pragma unroll
            for (T &value : values.at) value = *from, from += step();
            return values;
        }
#pragma unroll
        for (int i = 0; i < kElements; ++i) values.at[i] = i < count ? from[i * step()] : T{};
        return values;
    }

    __device__ int64_t step() const { return KMajor ? 1 : operand_.ld; }

    const LineSet<T> &operand_;
    const RealLine<T> line_;
    const T *start_;
    int depth_;
};

} // namespace blasgpu::cuda
