// The reduce family: one value from one or two vectors.
#include "cuda/kernels/blas/totals.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kResidentBlocks = 4;

template <class T, class Total>
constexpr int kEach = 64 / sizeof(T) / Total::kVectors;

template <class T, class Total>
__global__ void __launch_bounds__(kBlockThreads, kResidentBlocks)
    reduce(int64_t length, int64_t first_index, Vector<T> x, Vector<T> y, Totals<Total> totals) {
    constexpr int each = kEach<T, Total>, stretch = each * kBlockThreads;
    follow_previous_kernel();
    Total total{};
    for (int64_t first = int64_t(blockIdx.x) * stretch + threadIdx.x; first < length;
         first += int64_t(gridDim.x) * stretch) {
        const int left = min(length - first, int64_t(stretch));
        const T *from_x = x.at(first), *from_y = y.at(first);
        T xs[each], ys[each] = {};
#pragma unroll
        for (int e = 0; e < each; ++e) {
            xs[e] = load_if(e * kBlockThreads < left, from_x);
            if (Total::kVectors == 2) ys[e] = load_if(e * kBlockThreads < left, from_y);
            from_x += kBlockThreads * x.step, from_y += kBlockThreads * y.step;
        }
#pragma unroll
        for (T &value : xs) value = conjugate_if(x.conjugated, value);
        totals.take_batch(total, xs, ys, first_index + first);
    }
    totals.hand_in(total);
}

template <template <class> class Rule, class T>
void reduce_by(Pass &pass, const Operation &operation) {
    using Total = Rule<T>;
    const int64_t length = operation.a.rows();
    const int blocks =
        blocks_for(pass, ceil_div(length, kEach<T, Total> * kBlockThreads), kResidentBlocks);
    const Totals<Total> totals(pass, blocks, operation);
    launch<reduce<T, Total>>(pass, blocks, length, operation.first_index, Vector<T>(operation.a),
                             Vector<T>(operation.b), totals);
    totals.queue_join(pass);
}

} // namespace

void queue_reduction(Pass &pass, const Operation &operation) {
    with_blas_type(operation.a.matrix.type, [&](auto value) {
        using T = decltype(value);
        switch (operation.kind) {
        case Kind::kNorm: return reduce_by<Norm, T>(pass, operation);
        case Kind::kAbsoluteSum: return reduce_by<AbsoluteSum, T>(pass, operation);
        case Kind::kLargest: return reduce_by<Largest, T>(pass, operation);
        default: return reduce_by<Dot, T>(pass, operation);
        }
    });
    pass.outcome.method = "reduce";
}

} // namespace blasgpu::cuda
