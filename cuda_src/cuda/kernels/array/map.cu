// An operator on arrays of any rank and strides. A block takes a tile along two of the axes, whose
// shape suits those strides.
#include "cuda/kernels/any_type.cuh"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kEach = 4, kTileBits = 10;
static_assert(kEach * kBlockThreads == 1 << kTileBits);

// Beside a tile's two and the slowest. Any more take a launch for each of their indices. Most calls
// have none, and a kernel for those alone saves them 5%.
constexpr int kMostMiddleAxes = 5;

struct MiddleAxis {
    Divisor length{1};
    int64_t strides[3];
};

template <int MiddleAxes>
struct Tiles {
    int64_t rows, cols;
    int row_bits;
    Divisor down, across;
    std::array<MiddleAxis, MiddleAxes> middle;
};

struct Array {
    void *data;
    int64_t step, ld, stride;
    blasgpu_type type;
    bool conjugated;
};

// The elements of one thread.
class Places {
public:
    template <int MiddleAxes>
    __device__ explicit Places(const Tiles<MiddleAxes> &tiles) {
        const unsigned strip = tiles.down.quotient(blockIdx.x);
        first_row_ = int64_t(tiles.down.remainder(blockIdx.x)) << tiles.row_bits;
        first_col_ = int64_t(tiles.across.remainder(strip)) << (kTileBits - tiles.row_bits);
        item_ = tiles.across.quotient(strip);
        if constexpr (MiddleAxes > 0) {
#pragma unroll
            for (const MiddleAxis &axis : tiles.middle) {
                const unsigned index = axis.length.remainder(item_);
                item_ = axis.length.quotient(item_);
#pragma unroll
                for (int array = 0; array < 3; ++array)
                    starts_[array] += index * axis.strides[array];
            }
        }
        const int rows = within(tiles.rows - first_row_, 1 << kTileBits);
        const int cols = within(tiles.cols - first_col_, 1 << kTileBits);
#pragma unroll
        for (int e = 0; e < kEach; ++e) {
            const unsigned index = e * kBlockThreads + threadIdx.x;
            row_[e] = index & ((1 << tiles.row_bits) - 1), col_[e] = index >> tiles.row_bits;
            exists[e] = row_[e] < rows && col_[e] < cols;
        }
    }

    __device__ void locate(const Array &x, int array, int64_t (&offsets)[kEach]) const {
        const int64_t first =
            first_row_ * x.step + first_col_ * x.ld + item_ * x.stride + starts_[array];
#pragma unroll
        for (int e = 0; e < kEach; ++e) offsets[e] = first + row_[e] * x.step + col_[e] * x.ld;
    }

    bool exists[kEach];

private:
    int64_t first_row_, first_col_, starts_[3] = {};
    unsigned item_, row_[kEach], col_[kEach];
};

// Takes the leading bytes, so the real part of a complex number. What is missing becomes 0.
template <class To, class From>
__device__ To as(From from) {
    To to{};
    memcpy(&to, &from, std::min(sizeof to, sizeof from));
    return to;
}

// Where all arrays have the type T, and are aligned to its size.
template <class T>
struct OneType {
    using Value = std::conditional_t<kIsComplex<T>, Complex<PartOf<T>>, T>;
    using Number = Factor<T>;

    __device__ static Value get(const Number &number) { return as<Value>(number.get()); }
    __device__ static void load(const Array &x, int array, const Places &places,
                                Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, array, offsets);
#pragma unroll
        for (int e = 0; e < kEach; ++e)
            values[e] = as<Value>(load_if(places.exists[e], static_cast<T *>(x.data) + offsets[e]));
    }
    __device__ static void store(const Array &x, const Places &places, Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, 0, offsets);
#pragma unroll
        for (int e = 0; e < kEach; ++e)
            store_if(places.exists[e], static_cast<T *>(x.data) + offsets[e], as<T>(values[e]));
    }
};

// `Wide` is real for a real output, since in complex numbers 0 times Inf could leave a NaN.
template <class Wide>
struct AnyTypes {
    using Value = Wide;
    using Number = Scalar;

    __device__ static Value get(const Number &number) { return as<Value>(read(number)); }
    __device__ static void load(const Array &x, int array, const Places &places,
                                Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, array, offsets);
        with_type(x.type, [&](auto zero) {
            const auto *elements = static_cast<const decltype(zero) *>(x.data);
#pragma unroll
            for (int e = 0; e < kEach; ++e)
                values[e] = as<Value>(widened(elements[places.exists[e] ? offsets[e] : 0]));
        });
    }
    __device__ static void store(const Array &x, const Places &places, Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, 0, offsets);
        with_narrowing(x.type, [&](auto narrowed) {
            auto *elements = static_cast<decltype(narrowed({})) *>(x.data);
#pragma unroll
            for (int e = 0; e < kEach; ++e)
                if (places.exists[e]) elements[offsets[e]] = narrowed(as<ComplexDouble>(values[e]));
        });
    }
};

template <class Types, int MiddleAxes>
__global__ void __launch_bounds__(kBlockThreads)
    map(blasgpu_operator op, Array out, typename Types::Number x_factor, Array x,
        typename Types::Number y_factor, Array y, Tiles<MiddleAxes> tiles) {
    using Value = typename Types::Value;
    const Places places(tiles);
    follow_previous_kernel();
    const Value alpha = Types::get(x_factor), beta = Types::get(y_factor);
    Value xs[kEach] = {}, ys[kEach] = {};
    if (x.data) Types::load(x, 1, places, xs);
    if (y.data) Types::load(y, 2, places, ys);
#pragma unroll
    for (int e = 0; e < kEach; ++e) {
        xs[e] = x.data ? conjugate_if_wanted(x.conjugated, xs[e]) * alpha : alpha;
        ys[e] = y.data ? conjugate_if_wanted(y.conjugated, ys[e]) * beta : beta;
    }
    with_functor<Value>(op, [&](auto functor) {
#pragma unroll
        for (int e = 0; e < kEach; ++e) xs[e] = functor(xs[e], ys[e]);
    });
    Types::store(out, places, xs);
}

// The index of an axis along which an input lies more closely than along the output's rows, or 0.
int transposed_axis(const Axes &axes) {
    for (const int array : {1, 2}) {
        const auto pace = [&](int i) { return pace_of(axes[i].strides[array]); };
        int closest = 0;
        for (int i = 1; i < axes.count(); ++i)
            if (pace(i) != 0 && pace(i) < pace(closest)) closest = i;
        if (closest) return closest;
    }
    return 0;
}

// One launch, for the elements that start at these offsets.
template <class Types, int MiddleAxes>
void launch_tiles(const Pass &pass, const Map &problem, const Tiles<MiddleAxes> &tiles,
                  int64_t blocks, const Offsets &offsets, const Offsets &down,
                  const Offsets &across, const Offsets &slowest) {
    using Number = typename Types::Number;
    const auto array = [&](const View &x, int i) {
        return Array{x.at(offsets[i]), down[i], across[i], slowest[i], x.type, x.conjugated};
    };
    launch<map<Types, MiddleAxes>>(pass, blocks, problem.op, array(problem.out, 0),
                                   Number(problem.x.factor), array(problem.x.array, 1),
                                   Number(problem.y.factor), array(problem.y.array, 2), tiles);
}

template <class Types, int MiddleAxes>
void queue_along(const Pass &pass, const Map &problem, Axes &axes) {
    // A square tile lets a transposed input use whole lines of the cache too. A tile that short
    // axes would leave nearly empty takes the longest.
    const int transposed = transposed_axis(axes);
    int second = std::max(transposed, 1);
    if (axes[0].length * axes[second].length < kBlockThreads) second = axes.longest(1);
    const Axis cols = axes.remove(second), rows = axes.remove(0);
    const int col_bits = transposed ? std::min(ceil_log2(cols.length), kTileBits / 2) : 0;
    const int row_bits = std::min(ceil_log2(rows.length), kTileBits - col_bits);

    int64_t blocks = 1;
    const auto counted = [&](int64_t length) {
        blocks *= length;
        return Divisor(std::min<int64_t>(length, INT32_MAX));
    };
    const Axis slowest = axes.remove(std::max(axes.count() - 1, 0));
    blocks *= slowest.length;
    Tiles<MiddleAxes> tiles{rows.length,
                            cols.length,
                            row_bits,
                            counted(ceil_div(rows.length, int64_t(1) << row_bits)),
                            counted(ceil_div(cols.length, int64_t(1) << (kTileBits - row_bits))),
                            {}};
    for (MiddleAxis &axis : tiles.middle) {
        const auto [length, strides] = axes.remove(0);
        axis = {counted(length), {strides[0], strides[1], strides[2]}};
    }
    for (int64_t index = 0; index < axes.elements(); ++index)
        launch_tiles<Types>(pass, problem, tiles, blocks, axes.offsets(index), rows.strides,
                            cols.strides, slowest.strides);
}

// What queue_along would do, with no axes to choose among.
template <class Types>
void queue_one_run(const Pass &pass, const Map &problem, const Axis &run) {
    const int64_t blocks = ceil_div(run.length, 1 << kTileBits);
    const Tiles<0> tiles{run.length,
                         1,
                         std::min(ceil_log2(run.length), kTileBits),
                         Divisor(std::min<int64_t>(blocks, INT32_MAX)),
                         Divisor(1),
                         {}};
    launch_tiles<Types>(pass, problem, tiles, blocks, {}, run.strides, {}, {});
}

template <class Types>
void queue_as(const Pass &pass, const Map &problem) {
    Axes axes = problem.axes();
    if (axes.count() <= 1) return queue_one_run<Types>(pass, problem, axes[0]);
    if (axes.count() <= 3) return queue_along<Types, 0>(pass, problem, axes);
    queue_along<Types, kMostMiddleAxes>(pass, problem, axes);
}

} // namespace

void queue_map(const Pass &pass, const Map &problem) {
    const uintptr_t addresses = uintptr_t(problem.out.data) | uintptr_t(problem.x.array.data) |
                                uintptr_t(problem.y.array.data);
    if (problem.has_one_type() && addresses % size_of(problem.out.type) == 0)
        with_blas_type(problem.out.type,
                       [&](auto value) { queue_as<OneType<decltype(value)>>(pass, problem); });
    else if (problem.is_complex())
        queue_as<AnyTypes<Complex<double>>>(pass, problem);
    else
        queue_as<AnyTypes<double>>(pass, problem);
}

} // namespace blasgpu::cuda
