// The matrix-vector family, for any storage and structure. Its work follows the stored elements.
#include "cuda/kernels/blas/matrix_vector.cuh"
#include "cuda/kernels/blas/totals.cuh"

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

// What the kernel that writes y does with the new values: nothing, or their product with z.
struct NoSequel {
    NoSequel(Pass &, int64_t, const Operation *) {}
    template <class T>
    __device__ void take(bool, int64_t, T) const {}
    void queue_end(const Pass &) const {}
};

template <class T>
class DotSequel {
public:
    DotSequel(Pass &pass, int64_t blocks, const Operation *dot)
        : z_(dot->a), z_is_y_(same_elements(dot->a.matrix, dot->b.matrix)),
          totals_(pass, blocks, *dot) {}

    // All threads of a block call it.
    __device__ void take(bool exists, int64_t output, T value) const {
        Dot<T> total{};
        if (exists)
            total.take(conjugate_if(z_.conjugated, z_is_y_ ? value : *z_.at(output)), value, 0);
        totals_.hand_in(total);
    }
    void queue_end(const Pass &pass) const { totals_.queue_join(pass); }

private:
    Vector<T> z_;
    bool z_is_y_;
    Totals<Dot<T>> totals_;
};

template <class T, bool IsShort, class Sequel>
__global__ void __launch_bounds__(kBlockThreads, resident_blocks(blocks_of(IsShort, sizeof(T))))
    matrix_vector(const BLASGPU_GRID_CONSTANT MatrixVector<T> product, Sharing sharing,
                  Sequel sequel) {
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
    const bool writes = seat.slice == 0 && output < product.outputs;
    if (writes && part == 0) sum = add(sum, product.diagonal_term(output));
    if (!product.partials)
        sequel.take(writes, output, writes ? product.write(output, sum) : T{});
    else if (writes)
        product.partials[part * product.outputs + output] = sum;
}

template <class T, class Sequel>
__global__ void __launch_bounds__(kBlockThreads)
    add_parts(const BLASGPU_GRID_CONSTANT MatrixVector<T> product, Sharing sharing, Sequel sequel) {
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
    const bool writes = seat.slice == 0 && exists;
    sequel.take(writes, output, writes ? product.write(output, sum) : T{});
}

template <class Sequel, class T>
void queue_sums(Pass &pass, const MatrixVector<T> &product, const Sharing &sharing,
                const Operation *next) {
    const int64_t blocks = sharing.groups * sharing.parts;
    const Sequel sequel(pass, blocks, next);
    if (sharing.is_short)
        launch<matrix_vector<T, true, Sequel>>(pass, blocks, product, sharing, sequel);
    else
        launch<matrix_vector<T, false, Sequel>>(pass, blocks, product, sharing, sequel);
    sequel.queue_end(pass);
}

template <class Sequel, class T>
void queue_adding(Pass &pass, const MatrixVector<T> &product, int64_t parts,
                  const Operation *next) {
    const Sharing sharing = share_parts(product.outputs, parts);
    const Sequel sequel(pass, sharing.groups, next);
    launch<add_parts<T, Sequel>>(pass, sharing.groups, product, sharing, sequel);
    sequel.queue_end(pass);
}

// In place, even a single part must wait until all of x is read.
template <class Sequel, class T>
void queue_product(Pass &pass, MatrixVector<T> product, bool is_in_place, const Operation *next) {
    const Sharing sharing =
        share_product(product.a.runs, product.goes, sizeof(T), pass.gpu.multiprocessors);
    if (sharing.parts == 1 && !is_in_place) return queue_sums<Sequel>(pass, product, sharing, next);
    product.partials = static_cast<T *>(pass.take(sharing.parts * product.outputs * sizeof(T)));
    queue_sums<NoSequel>(pass, product, sharing, nullptr);
    queue_adding<Sequel>(pass, product, sharing.parts, next);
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
        if (reads_once) {
            const int64_t parts = queue_mirrored_parts(pass, product);
            queue_adding<NoSequel>(pass, product, parts, nullptr);
        } else {
            queue_product<NoSequel>(pass, product, operation.b.empty(), nullptr);
        }
        pass.outcome.method = reads_once ? "matrix-vector mirrored" : "matrix-vector";
    });
}

void queue_matrix_vector_and_dot(Pass &pass, const Operation &update, const Operation &dot) {
    with_blas_type(update.type, [&](auto value) {
        using T = decltype(value);
        queue_product<DotSequel<T>>(pass, MatrixVector<T>(update), false, &dot);
    });
    pass.outcome.method = "matrix-vector fused";
}

} // namespace blasgpu::cuda
