// A large symmetric or Hermitian matrix times a vector, with each element read once and used twice.
//
// A block takes one square tile of the stored triangle. The tile at (r, c) gives part c of the sums
// of its rows, and part r of those of its columns.
#include "cuda/kernels/blas/matrix_vector.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kWarps = kBlockThreads / 32;

// A warp takes `Batch` runs at a time, and a lane every 32nd element of those.
template <class T, int Side, int Batch, int Blocks>
__global__ void __launch_bounds__(kBlockThreads, Blocks)
    mirrored_vector(const BLASGPU_GRID_CONSTANT MatrixVector<T> product, unsigned tiles) {
    constexpr int each = Side / 32;
    __shared__ T down_sums[kWarps][Side], across_sums[Side], x_of_runs[Side];
    follow_previous_kernel();
    const Runs &runs = product.a.runs;
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;

    // The triangle of tiles is folded into a rectangle, each long run beside a short one.
    const unsigned pair = blockIdx.x / (tiles + 1), place = blockIdx.x % (tiles + 1);
    const bool is_in_long = place < tiles - pair;
    unsigned tile_j = is_in_long ? pair : tiles - 1 - pair;
    unsigned tile_i = is_in_long ? pair + place : place - 1;
    if (runs.before > 0) tile_i = tiles - 1 - tile_i, tile_j = tiles - 1 - tile_j;
    const int64_t first_i = int64_t(tile_i) * Side, first_j = int64_t(tile_j) * Side;

    T xs[each], down[each] = {};
#pragma unroll
    for (int e = 0; e < each; ++e)
        xs[e] = product.x.get_if(first_i + lane + 32 * e < runs.length, first_i + lane + 32 * e);
    if (threadIdx.x < Side)
        x_of_runs[threadIdx.x] =
            product.x.get_if(first_j + threadIdx.x < runs.count, first_j + threadIdx.x);
    __syncthreads();

#pragma unroll 1
    for (int run = warp * Batch; run < Side; run += kWarps * Batch) {
        T as[Batch][each];
        int first[Batch], count[Batch]; // of the run's elements, from this lane's first
#pragma unroll
        for (int b = 0; b < Batch; ++b) {
            const int64_t j = first_j + run + b;
            first[b] = within(runs.first(j) - first_i, Side);
            count[b] =
                j < runs.count ? within(runs.end(j) - first_i - first[b], Side - first[b]) : 0;
            first[b] -= lane;
            const T *from = product.a.in_run(first_i + lane, j);
#pragma unroll
            for (int e = 0; e < each; ++e)
                as[b][e] = load_if(unsigned(32 * e - first[b]) < unsigned(count[b]), from + 32 * e);
        }
#pragma unroll
        for (int b = 0; b < Batch; ++b) {
            const T x = x_of_runs[run + b];
            T across{};
#pragma unroll
            for (int e = 0; e < each; ++e) {
                if (unsigned(32 * e - first[b]) >= unsigned(count[b])) continue;
                down[e] = multiply_add(conjugate_if(product.conjugates_down, as[b][e]), x, down[e]);
                across =
                    multiply_add(conjugate_if(product.conjugates_across, as[b][e]), xs[e], across);
            }
            across = join_lanes(across, [](T one, T other) { return add(one, other); });
            if (lane == 0) across_sums[run + b] = across;
        }
    }
#pragma unroll
    for (int e = 0; e < each; ++e) down_sums[warp][lane + 32 * e] = down[e];
    __syncthreads();

    if (threadIdx.x >= Side) return;
    const int64_t i = first_i + threadIdx.x, j = first_j + threadIdx.x;
    T sum{};
#pragma unroll
    for (int w = 0; w < kWarps; ++w) sum = add(sum, down_sums[w][threadIdx.x]);
    if (j < runs.count) {
        if (i == j)
            sum = add(sum, add(across_sums[threadIdx.x], product.diagonal_term(i)));
        else
            product.partials[tile_i * product.outputs + j] = across_sums[threadIdx.x];
    }
    if (i < runs.length) product.partials[tile_j * product.outputs + i] = sum;
}

template <class T, int Side, int Blocks>
int64_t queue_tiles(Pass &pass, MatrixVector<T> &product) {
    constexpr int batch = 64 * 32 / Side / sizeof(T); // a lane has 64 bytes on their way
    const int64_t tiles = ceil_div(product.outputs, Side);
    product.partials = static_cast<T *>(pass.take(tiles * product.outputs * sizeof(T)));
    launch<mirrored_vector<T, Side, batch, Blocks>>(pass, tiles * (tiles + 1) / 2, product,
                                                    unsigned(tiles));
    return tiles;
}

} // namespace

template <class T>
int64_t queue_mirrored_parts(Pass &pass, MatrixVector<T> &product) {
    // Large tiles leave fewer partial sums, but there must be enough of them to fill the GPU.
    constexpr int side = sizeof(T) > 8 ? 128 : 256;
    const int64_t tiles = product.outputs / side;
    return tiles * tiles / 2 >= 2 * pass.gpu.multiprocessors
               ? queue_tiles<T, side, 3>(pass, product)
               : queue_tiles<T, side / 2, 4>(pass, product);
}

template int64_t queue_mirrored_parts(Pass &, MatrixVector<float> &);
template int64_t queue_mirrored_parts(Pass &, MatrixVector<double> &);
template int64_t queue_mirrored_parts(Pass &, MatrixVector<ComplexFloat> &);
template int64_t queue_mirrored_parts(Pass &, MatrixVector<ComplexDouble> &);

} // namespace blasgpu::cuda
