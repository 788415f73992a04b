// The matrix-vector family, for any storage and structure. Its work follows the stored elements.
#include "cuda/kernels/matrix_vector.cuh"

namespace blasgpu::cuda {
namespace {

static_assert(kBlockThreads == 1 << Sharing::kBlockBits);

// Where a thread stands in its block. Neighbouring threads read neighbouring elements.
struct Seat {
    int output, slice;

    __device__ static Seat going_down(const Sharing &sharing) {
        return {int(threadIdx.x) & (sharing.outputs() - 1),
                int(threadIdx.x) >> (Sharing::kBlockBits - sharing.slice_bits)};
    }
    __device__ static Seat going_across(const Sharing &sharing) {
        return {int(threadIdx.x) >> sharing.slice_bits, int(threadIdx.x) & (sharing.slices() - 1)};
    }
};

// A thread steps through A and x, and takes the terms from turn `first` up to turn `end`.
template <class T>
struct Walk {
    const T *a, *x;
    int64_t a_step, a_growth, x_step;
    int first, end;
    bool conjugates;

    template <int Batch>
    __device__ T sum() {
        T total{};
#pragma unroll 1
        for (int turn = 0; turn < end; turn += Batch) {
            T as[Batch], xs[Batch];
#pragma unroll
            for (int e = 0; e < Batch; ++e) {
                const bool exists = unsigned(turn + e - first) < unsigned(end - first);
                as[e] = load_if(exists, a), xs[e] = load_if(exists, x);
                a += a_step, a_step += a_growth, x += x_step;
            }
#pragma unroll
            for (int e = 0; e < Batch; ++e)
                total = multiply_add(conjugate_if(conjugates, as[e]), xs[e], total);
        }
        return total;
    }
};

// How many of a slice's turns come before it has gone this far.
__device__ int turns_within(int64_t distance, const Sharing &sharing) {
    return within((distance + sharing.slices() - 1) >> sharing.slice_bits, sharing.turns);
}

template <class T>
__device__ Walk<T> walk_down(const MatrixVector<T> &product, const Sharing &sharing, int64_t i,
                             int64_t offset) {
    const Runs &runs = product.a.runs;
    const int64_t j = max(int64_t(0), (i & -int64_t(sharing.abreast)) - runs.after) + offset;
    const int64_t step = sharing.slices(), end = min(runs.count, i + runs.before + 1);
    const int last = i < runs.length ? turns_within(end - j, sharing) : 0;
    return {product.a.in_run(i, j),
            product.x.at(j),
            runs.start(j + step) - runs.start(j),
            runs.growth * step * step,
            step * product.x.step,
            min(turns_within(i - runs.after - j, sharing), last),
            last,
            product.conjugates_down};
}

template <class T>
__device__ Walk<T> walk_across(const MatrixVector<T> &product, const Sharing &sharing, int64_t j,
                               int64_t offset) {
    const Runs &runs = product.a.runs;
    const int64_t i = runs.first(j) + offset, step = sharing.slices();
    return {product.a.in_run(i, j),
            product.x.at(i),
            step,
            0,
            step * product.x.step,
            0,
            j < runs.count ? turns_within(runs.end(j) - i, sharing) : 0,
            product.conjugates_across};
}

// Takes each thread's sum in its seat going down. The first threads get the outputs' totals.
template <class T>
__device__ T add_slices(T own, T (&sums)[kBlockThreads], int outputs) {
    for (int half = kBlockThreads / 2; half >= outputs; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half) sums[threadIdx.x] = own;
        __syncthreads();
        if (threadIdx.x < half) own = add(own, sums[threadIdx.x + half]);
    }
    return own;
}

template <class T, bool IsShort>
__global__ void __launch_bounds__(kBlockThreads, resident_blocks(blocks_of(IsShort, sizeof(T))))
    matrix_vector(const __grid_constant__ MatrixVector<T> product, Sharing sharing) {
    constexpr int batch = batch_of(IsShort, sizeof(T));
    __shared__ T sums[kBlockThreads];
    follow_previous_kernel();
    const unsigned groups = sharing.groups;
    const int64_t first_output = int64_t(blockIdx.x % groups) * sharing.outputs();
    const int64_t part = blockIdx.x / groups;
    const int64_t offset = part * sharing.turns << sharing.slice_bits;

    T sum{};
    if (product.goes.across) {
        const Seat seat = Seat::going_across(sharing);
        sums[seat.slice * sharing.outputs() + seat.output] =
            walk_across(product, sharing, first_output + seat.output, offset + seat.slice)
                .template sum<batch>();
        __syncthreads();
        sum = sums[threadIdx.x];
    }
    const Seat seat = Seat::going_down(sharing);
    const int64_t output = first_output + seat.output;
    if (product.goes.down)
        sum = add(sum,
                  walk_down(product, sharing, output, offset + seat.slice).template sum<batch>());

    sum = add_slices(sum, sums, sharing.outputs());
    if (seat.slice > 0 || output >= product.outputs) return;
    if (part == 0) sum = add(sum, product.diagonal_term(output));
    if (product.partials)
        product.partials[part * product.outputs + output] = sum;
    else
        product.write(output, sum);
}

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    add_parts(const __grid_constant__ MatrixVector<T> product, Sharing sharing) {
    __shared__ T sums[kBlockThreads];
    follow_previous_kernel();
    const Seat seat = Seat::going_down(sharing);
    const int64_t output = int64_t(blockIdx.x) * sharing.outputs() + seat.output;
    const bool exists = output < product.outputs;
    T sum{};
#pragma unroll 8
    for (int64_t part = seat.slice; part < (exists ? sharing.parts : 0); part += sharing.slices())
        sum = add(sum, product.partials[part * product.outputs + output]);
    sum = add_slices(sum, sums, sharing.outputs());
    if (seat.slice == 0 && exists) product.write(output, sum);
}

// Returns the number of parts. In place, even a single one must wait until all of x is read.
template <class T>
int64_t queue_parts(Pass &pass, MatrixVector<T> &product, bool is_in_place) {
    const Sharing sharing =
        share_product(product.a.runs, product.goes, sizeof(T), pass.gpu.multiprocessors);
    if (sharing.parts > 1 || is_in_place)
        product.partials = static_cast<T *>(pass.take(sharing.parts * product.outputs * sizeof(T)));
    const int64_t blocks = sharing.groups * sharing.parts;
    if (sharing.is_short)
        launch<matrix_vector<T, true>>(pass, blocks, product, sharing);
    else
        launch<matrix_vector<T, false>>(pass, blocks, product, sharing);
    return sharing.parts;
}

} // namespace

void queue_matrix_vector(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        // A smaller one is still in the cache when it is read the second way.
        constexpr double least_mirrored_bytes = 16 << 20;
        MatrixVector<T> product(operation);
        const double order = double(product.outputs);
        const bool reads_once = operation.a.is_mirrored() &&
                                product.a.runs.width() >= product.outputs / 4 &&
                                order * order / 2 * sizeof(T) >= least_mirrored_bytes;
        const int64_t parts = reads_once ? queue_mirrored_parts(pass, product)
                                         : queue_parts(pass, product, operation.b.empty());
        if (product.partials) {
            const Sharing sharing = share_parts(product.outputs, parts);
            launch<add_parts<T>>(pass, sharing.groups, product, sharing);
        }
        pass.outcome.method = reads_once ? "matrix-vector mirrored" : "matrix-vector";
    });
}

} // namespace blasgpu::cuda
