// Arithmetic on arrays of any strides. A block takes a tile, whose shape suits those strides.
#include "array/map.hpp"
#include "cuda/kernels/any_type.cuh"
#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kEach = 4, kTileBits = 10;
static_assert(kEach * kBlockThreads == 1 << kTileBits);

struct Tiles {
    int64_t rows, cols;
    int row_bits;
    Divisor down, across;
};

struct Array {
    void *data;
    int64_t step, ld, stride;
    blasgpu_type type;
    bool conjugated;

    explicit Array(const Matrix &x)
        : data(x.data), step(x.step), ld(x.ld), stride(x.stride), type(x.type),
          conjugated(x.conjugated) {}
};

// The elements of one thread.
class Places {
public:
    __device__ explicit Places(const Tiles &tiles) {
        const unsigned strip = tiles.down.quotient(blockIdx.x);
        first_row_ = int64_t(tiles.down.remainder(blockIdx.x)) << tiles.row_bits;
        first_col_ = int64_t(tiles.across.remainder(strip)) << (kTileBits - tiles.row_bits);
        item_ = tiles.across.quotient(strip);
        const int rows = within(tiles.rows - first_row_, 1 << kTileBits);
        const int cols = within(tiles.cols - first_col_, 1 << kTileBits);
#pragma unroll
        for (int e = 0; e < kEach; ++e) {
            const unsigned index = e * kBlockThreads + threadIdx.x;
            row_[e] = index & ((1 << tiles.row_bits) - 1), col_[e] = index >> tiles.row_bits;
            exists[e] = row_[e] < rows && col_[e] < cols;
        }
    }

    __device__ void locate(const Array &x, int64_t (&offsets)[kEach]) const {
        const int64_t first = first_row_ * x.step + first_col_ * x.ld + item_ * x.stride;
#pragma unroll
        for (int e = 0; e < kEach; ++e) offsets[e] = first + row_[e] * x.step + col_[e] * x.ld;
    }

    bool exists[kEach];

private:
    int64_t first_row_, first_col_;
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
    __device__ static void load(const Array &x, const Places &places, Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, offsets);
#pragma unroll
        for (int e = 0; e < kEach; ++e)
            values[e] = as<Value>(load_if(places.exists[e], static_cast<T *>(x.data) + offsets[e]));
    }
    __device__ static void store(const Array &x, const Places &places, Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, offsets);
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
    __device__ static void load(const Array &x, const Places &places, Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, offsets);
        with_type(x.type, [&](auto zero) {
            const auto *elements = static_cast<const decltype(zero) *>(x.data);
#pragma unroll
            for (int e = 0; e < kEach; ++e)
                values[e] = as<Value>(widened(elements[places.exists[e] ? offsets[e] : 0]));
        });
    }
    __device__ static void store(const Array &x, const Places &places, Value (&values)[kEach]) {
        int64_t offsets[kEach];
        places.locate(x, offsets);
        with_narrowing(x.type, [&](auto narrowed) {
            auto *elements = static_cast<decltype(narrowed({})) *>(x.data);
#pragma unroll
            for (int e = 0; e < kEach; ++e)
                if (places.exists[e]) elements[offsets[e]] = narrowed(as<ComplexDouble>(values[e]));
        });
    }
};

template <class Types>
__global__ void __launch_bounds__(kBlockThreads)
    elementwise(blasgpu_operator op, Tiles tiles, typename Types::Number given_alpha, Array a,
                typename Types::Number given_beta, Array b, Array d) {
    using Value = typename Types::Value;
    const Places places(tiles);
    follow_previous_kernel();
    const Value alpha = Types::get(given_alpha), beta = Types::get(given_beta);
    Value xs[kEach] = {}, ys[kEach] = {};
    if (a.data) Types::load(a, places, xs);
    if (b.data) Types::load(b, places, ys);
#pragma unroll
    for (int e = 0; e < kEach; ++e) {
        const Value x = a.data ? times(alpha, conjugate_if_wanted(a.conjugated, xs[e])) : alpha;
        const Value y = b.data ? times(beta, conjugate_if_wanted(b.conjugated, ys[e])) : beta;
        xs[e] = apply(op, x, y);
    }
    Types::store(d, places, xs);
}

// A square tile lets a transposed input use whole lines of the cache too.
int row_bits_for(const Elementwise &problem) {
    const auto is_transposed = [](const Matrix &x) {
        return x.cols > 1 && x.ld != 0 && std::abs(x.ld) < std::abs(x.step);
    };
    const bool wants_square = is_transposed(problem.a) || is_transposed(problem.b);
    const int col_bits = wants_square ? std::min(ceil_log2(problem.d.cols), kTileBits / 2) : 0;
    return std::min(ceil_log2(problem.d.rows), kTileBits - col_bits);
}

template <class Types>
void queue_as(const Pass &pass, const Elementwise &problem) {
    using Number = typename Types::Number;
    const auto &[op, alpha, beta, a, b, d] = problem;
    const int row_bits = row_bits_for(problem);
    const int64_t down = ceil_div(d.rows, int64_t(1) << row_bits);
    const int64_t across = ceil_div(d.cols, int64_t(1) << (kTileBits - row_bits));
    const Tiles tiles{d.rows, d.cols, row_bits, Divisor(std::min<int64_t>(down, INT32_MAX)),
                      Divisor(std::min<int64_t>(across, INT32_MAX))};
    launch<elementwise<Types>>(pass, down * across * d.count, op, tiles, Number(alpha), Array(a),
                               Number(beta), Array(b), Array(d));
}

} // namespace

void queue_elementwise(const Pass &pass, const Elementwise &problem) {
    const uintptr_t addresses = problem.a.address() | problem.b.address() | problem.d.address();
    if (problem.has_one_type() && addresses % size_of(problem.d.type) == 0)
        with_blas_type(problem.d.type,
                       [&](auto value) { queue_as<OneType<decltype(value)>>(pass, problem); });
    else if (is_complex(problem.d.type))
        queue_as<AnyTypes<Complex<double>>>(pass, problem);
    else
        queue_as<AnyTypes<double>>(pass, problem);
}

} // namespace blasgpu::cuda
