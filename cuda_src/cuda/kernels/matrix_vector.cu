// The matrix-vector family, for any storage and structure. Its work follows the stored elements.
//
// A block finds the sums of a few outputs. Its threads form slices, which take the terms of a sum
// in turns. Long sums are also cut into parts, which a second kernel adds in a fixed order.
#include "cuda/kernels/matrix_vector.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kBlockBits = 8;
static_assert(kBlockThreads == 1 << kBlockBits);

struct Sharing {
    int slice_bits;
    // Going down, this many neighbouring outputs walk the same runs, so that their loads coalesce.
    int abreast = 1;
    int turns = 0;       // of each slice, in one part
    unsigned groups = 0; // of outputs

    __host__ __device__ int slices() const { return 1 << slice_bits; }
    __host__ __device__ int outputs() const { return kBlockThreads >> slice_bits; }
};

// Where a thread stands in its block. Neighbouring threads read neighbouring elements.
struct Seat {
    int output, slice;

    __device__ static Seat going_down(const Sharing &sharing) {
        return {int(threadIdx.x) & (sharing.outputs() - 1),
                int(threadIdx.x) >> (kBlockBits - sharing.slice_bits)};
    }
    __device__ static Seat going_across(const Sharing &sharing) {
        return {int(threadIdx.x) >> sharing.slice_bits, int(threadIdx.x) & (sharing.slices() - 1)};
    }
};

// The terms `first` to `end` of a thread's walk through A and x.
template <class T>
struct Walk {
    const T *a, *x;
    int64_t a_step, a_growth, x_step;
    int first, end;

    template <int Batch>
    __device__ T sum(bool conjugates) {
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
    const int64_t turns = (distance + sharing.slices() - 1) >> sharing.slice_bits;
    return max(int64_t(0), min(turns, int64_t(sharing.turns)));
}

template <int Batch, class T>
__device__ T sum_down(const MatrixVector<T> &product, const Sharing &sharing, int64_t i,
                      int64_t offset) {
    const Runs &runs = product.a.runs;
    const int64_t j = max(int64_t(0), (i & -int64_t(sharing.abreast)) - runs.after) + offset;
    const int64_t step = sharing.slices();
    const int end = turns_within(min(runs.count, i + runs.before + 1) - j, sharing);
    return Walk<T>{product.a.in_run(i, j),
                   product.x.at(j),
                   runs.start(j + step) - runs.start(j),
                   runs.growth * step * step,
                   step * product.x.step,
                   min(turns_within(i - runs.after - j, sharing), end),
                   end}
        .template sum<Batch>(product.conjugates_down);
}

template <int Batch, class T>
__device__ T sum_across(const MatrixVector<T> &product, const Sharing &sharing, int64_t j,
                        int64_t offset) {
    const int64_t i = product.a.runs.first(j) + offset, step = sharing.slices();
    return Walk<T>{product.a.in_run(i, j),
                   product.x.at(i),
                   step,
                   0,
                   step * product.x.step,
                   0,
                   turns_within(product.a.runs.end(j) - i, sharing)}
        .template sum<Batch>(product.conjugates_across);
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

template <class T, int Batch>
__global__ void __launch_bounds__(kBlockThreads, resident_blocks(Batch * sizeof(T) >= 64   ? 4
                                                 : Batch * sizeof(T) >= 32 ? 6
                                                                           : 8))
    matrix_vector(const __grid_constant__ MatrixVector<T> product, Sharing sharing) {
    __shared__ T sums[kBlockThreads];
    follow_previous_kernel();
    const int64_t first_output = int64_t(blockIdx.x % sharing.groups) * sharing.outputs();
    const int64_t part = blockIdx.x / sharing.groups;
    const int64_t offset = part * sharing.turns << sharing.slice_bits;

    T sum{};
    if (product.goes_across) {
        const Seat seat = Seat::going_across(sharing);
        const int64_t output = first_output + seat.output;
        if (output < product.outputs)
            sum = sum_across<Batch>(product, sharing, output, offset + seat.slice);
        sums[seat.slice * sharing.outputs() + seat.output] = sum;
        __syncthreads();
        sum = sums[threadIdx.x];
    }
    const Seat seat = Seat::going_down(sharing);
    const int64_t output = first_output + seat.output;
    const bool exists = output < product.outputs;
    if (product.goes_down && exists)
        sum = add(sum, sum_down<Batch>(product, sharing, output, offset + seat.slice));

    sum = add_slices(sum, sums, sharing.outputs());
    if (seat.slice > 0 || !exists) return;
    if (part == 0) sum = add(sum, product.diagonal_term(output));
    if (product.partials)
        product.partials[part * product.outputs + output] = sum;
    else
        product.write(output, sum);
}

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    add_parts(const __grid_constant__ MatrixVector<T> product, Sharing sharing, int64_t parts) {
    __shared__ T sums[kBlockThreads];
    follow_previous_kernel();
    const Seat seat = Seat::going_down(sharing);
    const int64_t output = int64_t(blockIdx.x) * sharing.outputs() + seat.output;
    const bool exists = output < product.outputs;
    T sum{};
#pragma unroll 8
    for (int64_t part = seat.slice; part < (exists ? parts : 0); part += sharing.slices())
        sum = add(sum, product.partials[part * product.outputs + output]);
    sum = add_slices(sum, sums, sharing.outputs());
    if (seat.slice == 0 && exists) product.write(output, sum);
}

// Enough slices that each has a few terms, but at most 2^most_bits unless outputs are lacking.
Sharing slices_for(int64_t outputs, int64_t terms, int terms_each, int most_bits) {
    return {std::max(std::min(floor_log2(terms / terms_each), most_bits),
                     kBlockBits - ceil_log2(outputs))};
}

template <class T, int Batch>
int64_t queue_parts(Pass &pass, MatrixVector<T> &product, bool is_in_place) {
    // A matrix of this size waits for latency, not for memory, and so gains from a single kernel.
    constexpr double small_bytes = 16 << 20;
    const int blocks_per_multiprocessor = knob("MVB", 32), least_batches_per_part = 4;

    const Runs &runs = product.a.runs;
    const int64_t band = runs.before + runs.after + 1;
    const int64_t terms = std::min(product.goes_across ? runs.length : runs.count, band);
    Sharing sharing = slices_for(product.outputs, terms, knob("MVT", 8),
                                 product.goes_across ? knob("MVA", 5) : knob("MVD", 1));
    if (double(terms) * double(product.outputs) * sizeof(T) <= small_bytes) {
        const int least_outputs = product.goes_down ? 32 / sizeof(T) : 1;
        while (sharing.outputs() > least_outputs && terms > Batch * sharing.slices() &&
               product.outputs < 2 * pass.gpu.multiprocessors * sharing.outputs())
            ++sharing.slice_bits;
    }
    if (product.goes_down)
        sharing.abreast = std::min(sharing.outputs(), 1 << floor_log2(band / knob("MVG", 4)));
    const int64_t groups = ceil_div(product.outputs, sharing.outputs());
    const int64_t turns = ceil_div(
        std::min(terms + sharing.abreast - 1, std::max(terms, runs.count)), sharing.slices());
    const int64_t wanted_parts =
        std::min(pass.gpu.multiprocessors * blocks_per_multiprocessor / groups,
                 turns / (least_batches_per_part * Batch));
    sharing.groups = groups;
    sharing.turns = std::clamp<int64_t>(
        round_up(ceil_div(turns, std::max<int64_t>(wanted_parts, 1)), Batch), Batch, 1 << 30);
    const int64_t parts = std::max<int64_t>(ceil_div(turns, sharing.turns), 1);

    if (parts > 1 || is_in_place)
        product.partials = static_cast<T *>(pass.take(parts * product.outputs * sizeof(T)));
    launch<matrix_vector<T, Batch>>(pass, groups * parts, product, sharing);
    return parts;
}

} // namespace

void queue_matrix_vector(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        // A smaller one is still in the cache when it is read the second way.
        const double least_mirrored_bytes = knob("SYM", 16) << 20;
        MatrixVector<T> product(operation);
        const double order = double(product.outputs);
        const bool reads_once = operation.a.is_mirrored() &&
                                product.a.runs.width() >= product.outputs / 4 &&
                                order * order / 2 * sizeof(T) >= least_mirrored_bytes;
        const bool in_place = operation.b.empty();
        const int batch = knob("MVU", 64);
        const int64_t parts =
            reads_once    ? queue_mirrored_parts(pass, product)
            : batch == 64 ? queue_parts<T, 64 / sizeof(T)>(pass, product, in_place)
            : batch == 32 ? queue_parts<T, 32 / sizeof(T)>(pass, product, in_place)
                          : queue_parts<T, 16 / sizeof(T)>(pass, product, in_place);
        if (product.partials) {
            const Sharing sharing = slices_for(product.outputs, parts, 4, 3);
            launch<add_parts<T>>(pass, ceil_div(product.outputs, sharing.outputs()), product,
                                 sharing, parts);
        }
        pass.outcome.method = reads_once ? "matrix-vector mirrored" : "matrix-vector";
    });
}

} // namespace blasgpu::cuda
