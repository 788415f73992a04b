// A and B as lines of real numbers, which is all that wgmma takes.
//
// A complex product is a real one with twice the k. A line of B becomes (re, im, re, im, ...), and
// a line of A becomes two: (re, -im, ...) for the real part of the result, and (im, re, ...) for
// the imaginary part. Those two lie 8 lines apart, so that one thread gets both parts of a sum.
#pragma once

#include "cuda/kernels/operands.cuh"

namespace blasgpu::cuda::sm90 {

template <class T>
using RealOf = std::conditional_t<kIsComplex<T>, float, T>;
template <class T>
constexpr int kRealsIn = sizeof(T) / sizeof(RealOf<T>);

enum class Side { kA, kB };

// The real product that stands for one of this type.
inline GemmShape real_shape(const GemmShape &shape, blasgpu_type type) {
    if (!is_complex(type)) return shape;
    return {2 * round_up(shape.m, 8), shape.n, 2 * shape.k, shape.count};
}

// Reads one real line, 32 bytes at a time. Everything beyond the operand reads as zero.
template <class T, bool KMajor>
class LineReader {
    static constexpr int kElements = 32 / sizeof(T);

public:
    static constexpr int kReals = kElements * kRealsIn<T>;

    // It reads no further than chunk `end`.
    __device__ LineReader(const LineSet<T> &operand, Side side, int64_t k, int64_t item,
                          int64_t real_line, int end)
        : operand_(operand), doubled_(kIsComplex<T> && side == Side::kA),
          imaginary_(doubled_ && real_line / 8 % 2) {
        const int64_t line = doubled_ ? real_line / 16 * 8 + real_line % 8 : real_line;
        start_ = operand.at(item, line, 0);
        depth_ = line < operand.lines ? min(int(k), end * kElements) : 0;
    }

    __device__ void read(int chunk, RealOf<T> (&reals)[kReals]) const {
        const int k = chunk * kElements, count = depth_ - k;
        const int64_t step = KMajor ? 1 : operand_.ld;
        const T *from = start_ + k * step;
        struct alignas(16) {
            T at[kElements];
        } values;
        if (KMajor && operand_.aligned_runs && count >= kElements) {
            values = *reinterpret_cast<const decltype(values) *>(from);
        } else {
#pragma unroll
            for (int i = 0; i < kElements; ++i) values.at[i] = i < count ? from[i * step] : T{};
        }
#pragma unroll
        for (int i = 0; i < kElements; ++i) {
            if constexpr (kIsComplex<T>) {
                const T z = conjugate_if(operand_.conjugated, values.at[i]);
                reals[2 * i] = imaginary_ ? z.y : z.x;
                reals[2 * i + 1] = imaginary_ ? z.x : doubled_ ? -z.y : z.y;
            } else {
                reals[i] = values.at[i];
            }
        }
    }

private:
    const LineSet<T> &operand_;
    const bool doubled_, imaginary_;
    const T *start_;
    int depth_;
};

} // namespace blasgpu::cuda::sm90
