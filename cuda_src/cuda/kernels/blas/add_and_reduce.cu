// y = alpha x + y, with the norm of the new y or its product with z, in one pass over memory.
#include "cuda/kernels/blas/totals.cuh"

namespace blasgpu::cuda {
namespace {

// Measured on an H100. A pass that also writes gains 4% from many short blocks over a few long
// ones.
template <class T>
constexpr int kEach = std::min<int>(8, 64 / sizeof(T));
constexpr int kBlocksPerMultiprocessor = 64;

template <class T>
struct Operands {
    int64_t length;
    Factor<T> alpha;
    Vector<T> x, y, z;
    bool z_is_y;
};

template <class T, class Total>
__global__ void __launch_bounds__(kBlockThreads, resident_blocks(kEach<T> * sizeof(T) > 32 ? 2 : 4))
    add_and_reduce(const BLASGPU_GRID_CONSTANT Operands<T> given, Totals<Total> totals) {
    constexpr int stretch = kEach<T> * kBlockThreads;
    follow_previous_kernel();
    const T alpha = given.alpha.get();
    const bool adds = !is_zero(alpha), reads_z = Total::kVectors == 2 && !given.z_is_y;
    Total total{};
    for (int64_t first = int64_t(blockIdx.x) * stretch + threadIdx.x; first < given.length;
         first += int64_t(gridDim.x) * stretch) {
        const int left = min(given.length - first, int64_t(stretch));
        T xs[kEach<T>], ys[kEach<T>], zs[kEach<T>] = {};
#pragma unroll
        for (int e = 0; e < kEach<T>; ++e) {
            const int i = e * kBlockThreads;
            xs[e] = load_if(adds && i < left, given.x.at(first + i));
            ys[e] = load_if(i < left, given.y.at(first + i));
            if (Total::kVectors == 2) zs[e] = load_if(reads_z && i < left, given.z.at(first + i));
        }
#pragma unroll
        for (int e = 0; e < kEach<T>; ++e) {
            const int i = e * kBlockThreads;
            const bool changes = adds && i < left;
            if (changes) ys[e] = scale_add(alpha, xs[e], ys[e]);
            store_if(changes, given.y.at(first + i), ys[e]);
            zs[e] = conjugate_if(given.z.conjugated, reads_z ? zs[e] : ys[e]);
        }
        totals.take_batch(total, zs, ys, 0);
    }
    totals.hand_in(total);
}

template <template <class> class Rule, class T>
void queue_as(Pass &pass, const Operation &update, const Operation &reduction) {
    const Operands<T> operands{
        update.c.rows(),        Factor<T>(update.alpha),
        Vector<T>(update.a),    Vector<T>(update.c),
        Vector<T>(reduction.a), same_elements(reduction.a.matrix, update.c.matrix)};
    const int blocks = blocks_for(pass, ceil_div(operands.length, kEach<T> * kBlockThreads),
                                  kBlocksPerMultiprocessor);
    const Totals<Rule<T>> totals(pass, blocks, reduction);
    launch<add_and_reduce<T, Rule<T>>>(pass, blocks, operands, totals);
    totals.queue_join(pass);
}

} // namespace

void queue_add_and_reduce(Pass &pass, const Operation &update, const Operation &reduction) {
    with_blas_type(update.type, [&](auto value) {
        using T = decltype(value);
        if (reduction.kind == Kind::kNorm) return queue_as<Norm, T>(pass, update, reduction);
        queue_as<Dot, T>(pass, update, reduction);
    });
    pass.outcome.method = "map fused";
}

} // namespace blasgpu::cuda
