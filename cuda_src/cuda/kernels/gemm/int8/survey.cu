// The guard's one pass over A and B: it finds each line's scale and traits, and takes a sample.
#include "cuda/kernels/gemm/int8/format.cuh"
#include "cuda/kernels/gemm/int8/residues.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda::int8 {
namespace {

constexpr int kThreads = 512, kTurns = kThreads / kBundleLines;
constexpr int kSampleRun = kChunkBytes / 2;
// Between lines whose largest values lie within 2^±kMostExponent, no sum overflows, and the product
// of their units is a normal number.
constexpr int kMostExponent = 440;
constexpr int kLeaningBits = 8;
constexpr float kLopsidedBelow = 0x1p-10f;
// More than what floats can have lost of a norm.
constexpr float kNormMargin = 1 + 0x1p-9f;
// A line of zeros has exact products, so its sample must not be what limits a tile.
constexpr float kSampleOfZeros = 0x1p50f;

__device__ int upper_bits(double x) { return __double2hiint(x) & 0x7fffffff; }

// |x| over the power of two whose biased exponent is `top`, rounded down.
__device__ float relative(double x, int top) {
    return __int_as_float(max(upper_bits(x) - ((top - 127) << 20), 0) << 3);
}

// What is known of some values of a line.
struct Findings {
    int top = 256;              // at least their largest biased exponent
    float sum = 0, squares = 0; // of their parts, relative to that
    unsigned least = ~0u;       // one less than the upper bits of the least that is not 0
    unsigned low = 0, high = 0; // the bits that any of them has
    float imaginary = 0;        // that share of the sum
    unsigned parts = 0;         // a bit for each that is not always 0

    __device__ void raise_top(int to) {
        const float factor = __int_as_float(max(127 + top - to, 0) << 23);
        sum *= factor, imaginary *= factor, squares *= factor * factor, top = to;
    }

    template <class T, int Count>
    __device__ void add(const T (&values)[Count]) {
        int most = 0;
#pragma unroll
        for (int i = 0; i < Count * kParts<T>; ++i)
            most = max(most, upper_bits(part_of(values[i / kParts<T>], i % kParts<T>)));
        raise_top(max(top, most >> 20));
#pragma unroll
        for (int i = 0; i < Count * kParts<T>; ++i) {
            const double x = part_of(values[i / kParts<T>], i % kParts<T>);
            const unsigned lower_bits = __double2loint(x);
            const float size = relative(x, top);
            sum += size, squares += size * size;
            const unsigned key = upper_bits(x) | min(lower_bits, 1u);
            least = min(least, key - 1);
            if constexpr (kIsComplex<T>)
                imaginary += i % 2 ? size : 0, parts |= (key != 0) << i % 2;
            low |= lower_bits, high |= upper_bits(x);
        }
    }

    __device__ void add(Findings other) {
        raise_top(max(top, other.top)), other.raise_top(top);
        sum += other.sum, squares += other.squares, imaginary += other.imaginary,
            parts |= other.parts;
        least = min(least, other.least), low |= other.low, high |= other.high;
    }

    __device__ bool is_zero() const { return least == ~0u; }
    __device__ float norm() const { return sqrtf(squares) * kNormMargin; }
    __device__ int shift(float most_norm) const {
        return is_zero() ? 0
                         : (__float_as_int(most_norm / norm()) >> 23) - 127 + kExponentBias - top;
    }

    // They hold for the fewest moduli, and so for more.
    __device__ Traits traits(float most_norm, float sampled_sum) const {
        if (is_zero()) return {};
        if (abs(top - kExponentBias) > kMostExponent) return {0, 0, Traits::kOutOfRange};
        const int least_bit = int((least + 1) >> 20) - kExponentBias + shift(most_norm);
        const int fraction_bits = 53 - __ffsll(uint64_t(high | 1 << 20) << 32 | low);
        const bool is_inexact = least_bit < fraction_bits;
        const bool is_lopsided = parts && fminf(imaginary, sum - imaginary) < kLopsidedBelow * sum;
        return {sum / norm(), sampled_sum / sum,
                (is_inexact ? Traits::kInexact : 0u) |
                    (is_inexact && least_bit < kLeaningBits ? Traits::kLeaning : 0u) |
                    (sum <= norm() ? Traits::kOneHot : 0u) |
                    (is_lopsided ? Traits::kLopsided : 0u) |
                    (is_lopsided && is_inexact && parts == 3 ? Traits::kLosesPart : 0u)};
    }
};

// Gives each thread the findings of all that share its line, joined in a fixed order.
__device__ Findings of_whole_line(const Findings &own, Reader reader) {
    __shared__ unsigned words[kTurns][kBundleLines][sizeof(Findings) / 4 | 1];
    __syncthreads();
    memcpy(words[reader.turn][reader.line], &own, sizeof own);
    __syncthreads();
    Findings all, next;
#pragma unroll 4
    for (int turn = 0; turn < kTurns; ++turn) {
        memcpy(&next, words[turn][reader.line], sizeof next);
        all.add(next);
    }
    return all;
}

// The runs come from equal parts of k. Their places there vary, so that no period hides from them.
__device__ int first_k_of_run(unsigned run, unsigned runs, int k) {
    const unsigned places = max(unsigned(k) / kSampleRun, runs), first = run * places / runs;
    return (first + __umulhi(run * 0x9e3779b9u, (run + 1) * places / runs - first)) * kSampleRun;
}

// Adds to `sum` what it takes. No value counts as more than `most`, so that one outlier does not
// stand for many in the estimate of |A||B|.
template <class T>
__device__ uint4 sample_chunk(const T (&values)[kSampleRun], const Findings &line, float most,
                              float &sum) {
    const float factor = 1 / line.norm();
    unsigned halves[kSampleRun];
#pragma unroll
    for (int i = 0; i < kSampleRun; ++i) {
        float size = relative(part_of(values[i], 0), line.top), parts = size;
        if constexpr (kIsComplex<T>) {
            const float other = relative(values[i].y, line.top);
            parts += other, size = __fsqrt_rz(__fmaf_rz(size, size, __fmul_rz(other, other)));
        }
        sum += fminf(parts, most);
        halves[i] = __float_as_uint(line.is_zero() ? kSampleOfZeros : fminf(size, most) * factor);
    }
    const auto pair = [&](int i) { return __byte_perm(halves[i], halves[i + 1], 0x7632); };
    return {pair(0), pair(2), pair(4), pair(6)};
}

template <class T>
struct Surveying {
    LineSet<T> lines[2];
    Survey surveys[2];
    int k;
    float most_norm[kLevels];
};

template <class T>
__global__ void __launch_bounds__(kThreads, 2)
    survey_lines(const BLASGPU_GRID_CONSTANT Surveying<T> all) {
    const unsigned bundles_of_a = all.surveys[0].sample.lines / kBundleLines;
    const bool is_b = blockIdx.x >= bundles_of_a;
    const LineSet<T> &lines = all.lines[is_b];
    const Survey &survey = all.surveys[is_b];
    const Reader reader;
    const int bundle = blockIdx.x - (is_b ? bundles_of_a : 0);
    const int line = bundle * kBundleLines + reader.line;
    wait_for_previous_kernel();
    let_next_kernel_start();

    constexpr int at_once = kChunkBytes / kParts<T>, span = at_once * Reader::kChunkStep;
    Findings own;
    for (int k = reader.turn / 4 * span + reader.turn % 4; k < all.k; k += at_once * kTurns) {
        T values[at_once];
        load_values(values, lines, line, k, Reader::kChunkStep, all.k);
        own.add(values);
    }
    const Findings found = of_whole_line(own, reader);

    const int runs = survey.sample.k_blocks * kChunks;
    const float most = found.sum * float(runs * kSampleRun) / float(all.k);
    Findings sampled;
    for (int run = reader.turn; run < runs; run += kTurns) {
        T values[kSampleRun];
        load_values(values, lines, line, first_k_of_run(run, runs, all.k), 1, all.k);
        *survey.sample.chunk(line, run) = sample_chunk(values, found, most, sampled.sum);
    }
    sampled = of_whole_line(sampled, reader);

    __shared__ Traits of_line[kBundleLines];
    if (reader.turn < kLevels)
        survey.shift(reader.turn, line) = found.shift(all.most_norm[reader.turn]);
    if (reader.turn == 0) of_line[reader.line] = found.traits(all.most_norm[0], sampled.sum);
    __syncthreads();
    if (threadIdx.x >= 32) return;
    const Traits worst = join_lanes(of_line[threadIdx.x], [](Traits x, Traits y) { return x | y; });
    if (threadIdx.x == 0) survey.traits[bundle] = worst;
}

template <class T>
void launch(const KernelCall &call, const Int8Plan &plan, const Guard &guard) {
    const Gemm &gemm = call.gemm;
    const float *most_norm = tables_for(plan).most_norm;
    const Surveying<T> all{{LineSet<T>(gemm.a), LineSet<T>(gemm.b.transposed())},
                           {guard.a, guard.b},
                           int(gemm.k()),
                           {most_norm[0], most_norm[1], most_norm[2]}};
    const int64_t tiles = plan.down + (guard.a.traits == guard.b.traits ? 0 : plan.across);
    Launch::following(call, tiles * kBundlesInTile, kThreads)(kPortable<survey_lines<T>>, all);
}

} // namespace

void launch_survey(const KernelCall &call, const Int8Plan &plan, const Guard &guard) {
    (plan.reals == 1 ? launch<double> : launch<ComplexDouble>)(call, plan, guard);
}

} // namespace blasgpu::cuda::int8
