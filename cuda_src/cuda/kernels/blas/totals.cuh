// What reductions share. Blocks each find a total, and one more block joins those in a fixed order.
//
// A total starts as zeros, takes in elements, joins another, and gives the result. Sums are kept in
// double precision, which costs nothing beside the wait for memory where FP64 is fast. Elsewhere,
// `took_floats` adds up a batch in pairs of floats first, unless it leaves their range.
#pragma once

#include "base/sum_of_squares.hpp"
#include "cuda/kernels/float_pair.cuh"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace { // so that each file has kernels of its own

template <class T, int Size, class Body>
__device__ void for_each_part(const T (&xs)[Size], Body body) {
#pragma unroll
    for (const T x : xs) {
        if constexpr (kIsComplex<T>)
            body(x.x), body(x.y);
        else
            body(x);
    }
}

template <class T>
struct Dot {
    static constexpr int kVectors = 2;
    DoubleOf<T> sum;

    __device__ void take(T x, T y, int64_t) {
        sum = multiply_add(convert<DoubleOf<T>>(x), convert<DoubleOf<T>>(y), sum);
    }
    template <int Size>
    __device__ bool took_floats(const T (&xs)[Size], const T (&ys)[Size]) {
        FloatPair re{}, im{};
#pragma unroll
        for (int e = 0; e < Size; ++e) {
            if constexpr (const T x = xs[e], y = ys[e]; kIsComplex<T>) {
                re.add_product(x.x, y.x), re.add_product(-x.y, y.y);
                im.add_product(x.x, y.y), im.add_product(x.y, y.x);
            } else {
                re.add_product(x, y);
            }
        }
        if (!re.is_finite() || !im.is_finite()) return false;
        sum = add(sum, number<DoubleOf<T>>(re.widened(), im.widened()));
        return true;
    }
    __device__ Dot join(Dot other) const { return {add(sum, other.sum)}; }
    __device__ DoubleOf<T> result() const { return sum; }
};

template <class T>
struct AbsoluteSum {
    static constexpr int kVectors = 1;
    double sum;

    __device__ void take(T x, T, int64_t) { sum += magnitude(convert<DoubleOf<T>>(x)); }
    template <int Size>
    __device__ bool took_floats(const T (&xs)[Size], const T (&)[Size]) {
        FloatPair batch{};
        for_each_part(xs, [&](float x) { batch.add(fabsf(x)); });
        if (batch.is_finite()) sum += batch.widened();
        return batch.is_finite();
    }
    __device__ AbsoluteSum join(AbsoluteSum other) const { return {sum + other.sum}; }
    __device__ double result() const { return sum; }
};

template <class T>
struct Norm {
    static constexpr int kVectors = 1;
    SumOfSquares squares;

    __device__ void take(T x, T, int64_t) {
        if constexpr (kIsComplex<T>)
            squares.take(x.x), squares.take(x.y);
        else
            squares.take(x);
    }
    template <int Size>
    __device__ bool took_floats(const T (&xs)[Size], const T (&)[Size]) {
        FloatSquares batch{};
        for_each_part(xs, [&](float x) { batch.add({x, 0}); });
        if (batch.is_safe()) squares.middle += batch.sum.widened();
        return batch.is_safe();
    }
    __device__ Norm join(Norm other) const { return {squares.join(other.squares)}; }
    __device__ double result() const { return squares.root(); }
};

// As in reference BLAS, a NaN wins if it comes first, and else is passed over.
template <class T>
struct Largest {
    static constexpr int kVectors = 1;
    PartOf<T> size;
    int64_t index;

    __device__ void take(T x, T, int64_t at) {
        const PartOf<T> own = at == 0 && isnan(magnitude(x)) ? INFINITY : magnitude(x);
        if (own > size) size = own, index = at;
    }
    template <int Size>
    __device__ bool took_floats(const T (&)[Size], const T (&)[Size]) {
        return false;
    }
    __device__ Largest join(Largest other) const {
        return other.size > size || (other.size == size && other.index < index) ? other : *this;
    }
    __device__ int64_t result() const { return index; }
};

template <class Total>
struct Destination {
    static_assert(sizeof(Total) <= Operation::kTotalDoubles * sizeof(double));

    explicit Destination(const Operation &operation)
        : result(operation.c.matrix.data), is_single(alignment_of(operation.c.matrix.type) == 4),
          addend(operation.kind == Kind::kWideDot ? operation.alpha.re : 0),
          running(static_cast<double *>(operation.d.matrix.data)) {}

    __device__ void write(Total total) const {
        if (running) {
            Total earlier;
            memcpy(&earlier, running, sizeof earlier);
            total = earlier.join(total);
            memcpy(running, &total, sizeof total);
        }
        put(total.result());
    }

    void *result;
    bool is_single;
    double addend;
    double *running;

private:
    __device__ void put(int64_t index) const { *static_cast<int64_t *>(result) = index; }
    __device__ void put(ComplexDouble value) const { put(value.x), put(value.y, 1); }
    __device__ void put(double value, int part = 0) const {
        if (is_single)
            static_cast<float *>(result)[part] = value + addend;
        else
            static_cast<double *>(result)[part] = value;
    }
};

// The first thread gets the block's total.
template <class Total>
__device__ Total join_block(Total own) {
    __shared__ Total of_warp[kBlockThreads / 32];
    own = join_lanes(own, [](Total x, Total y) { return x.join(y); });
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = own;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int warp = 1; warp < kBlockThreads / 32; ++warp) own = own.join(of_warp[warp]);
    return own;
}

template <class Total>
__global__ void join_totals(const Total *totals, int count, Destination<Total> destination) {
    follow_previous_kernel();
    Total total{};
#pragma unroll 4
    for (int i = threadIdx.x; i < count; i += kBlockThreads) total = total.join(totals[i]);
    total = join_block(total);
    if (threadIdx.x == 0) destination.write(total);
}

// A stretch is what a block loads at one time.
inline int blocks_for(const Pass &pass, int64_t stretches, int most_per_multiprocessor) {
    // One block is through this many before a second kernel could start.
    constexpr int most_for_one_block = 4;
    if (stretches <= most_for_one_block) return 1;
    return std::min<int64_t>(stretches, pass.gpu.multiprocessors * most_per_multiprocessor);
}

// Where the blocks of one kernel leave their totals. A single one writes the result itself.
template <class Total>
class Totals {
public:
    Totals(Pass &pass, int blocks, const Operation &reduction)
        : blocks_(blocks), destination_(reduction),
          spares_doubles_(reduction.kind != Kind::kWideDot && !rates_of(pass.gpu).has_fast_fp64()),
          of_block_(static_cast<Total *>(pass.take(blocks > 1 ? blocks * sizeof(Total) : 0))) {}

    // The elements' indices are kBlockThreads apart.
    template <class T, int Size>
    __device__ void take_batch(Total &own, const T (&xs)[Size], const T (&ys)[Size],
                               int64_t first_index) const {
        if constexpr (sizeof(PartOf<T>) == 4)
            if (spares_doubles_ && own.took_floats(xs, ys)) return;
#pragma unroll
        for (int e = 0; e < Size; ++e) own.take(xs[e], ys[e], first_index + e * kBlockThreads);
    }

    // All threads of a block call it.
    __device__ void hand_in(Total own) const {
        own = join_block(own);
        if (threadIdx.x > 0) return;
        if (blocks_ == 1)
            destination_.write(own);
        else
            of_block_[blockIdx.x] = own;
    }

    void queue_join(const Pass &pass) const {
        if (blocks_ > 1)
            launch<join_totals<Total>>(pass, 1, static_cast<const Total *>(of_block_), blocks_,
                                       destination_);
    }

private:
    int blocks_;
    Destination<Total> destination_;
    bool spares_doubles_;
    Total *of_block_;
};

} // namespace
} // namespace blasgpu::cuda
