// The map family: routines that change each pair of elements of two vectors by itself.
//
// A rule says whether x and y are read and written, and what becomes of one pair.
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

struct Uses {
    bool reads_x, reads_y, writes_x, writes_y = true;
};

template <class T>
struct Copy {
    explicit Copy(const Operation &) {}
    __device__ Uses begin() { return {true, false, false}; }
    __device__ void operator()(T &x, T &y) const { y = x; }
};

template <class T>
struct Swap {
    explicit Swap(const Operation &) {}
    __device__ Uses begin() { return {true, true, true}; }
    __device__ void operator()(T &x, T &y) const {
        const T old_x = x;
        x = y, y = old_x;
    }
};

// A complex factor of 0 too turns Inf or NaN in one part into NaN in both.
template <class T>
struct Scale {
    explicit Scale(const Operation &operation)
        : given(operation.alpha), is_real(!is_complex(operation.alpha.type)) {}
    __device__ Uses begin() {
        alpha = given.get();
        return {false, true, false};
    }
    __device__ void operator()(T &, T &y) const {
        y = is_real ? scale(alpha, y) : multiply_add(alpha, y, number<T>(-0.0, -0.0));
    }

    Factor<T> given;
    bool is_real;
    T alpha{};
};

template <class T>
struct Add {
    explicit Add(const Operation &operation)
        : given_alpha(operation.a.empty() ? Scalar{} : operation.alpha),
          given_beta(operation.beta) {}
    __device__ Uses begin() {
        alpha = given_alpha.get(), beta = given_beta.get();
        return {!is_zero(alpha), !is_zero(beta), false, !is_zero(alpha) || !is_one(beta)};
    }
    __device__ void operator()(T &x, T &y) const {
        y = scale(beta, y);
        if (!is_zero(alpha)) y = scale_add(alpha, x, y);
    }

    Factor<T> given_alpha, given_beta;
    T alpha{}, beta{};
};

// By a real 2 x 2 matrix.
template <class T>
struct Rotate {
    using Real = PartOf<T>;

    explicit Rotate(const Operation &operation)
        : parameters(static_cast<const Real *>(operation.b.matrix.data)), cosine(operation.alpha),
          sine(operation.beta) {}

    __device__ Uses begin() {
        if (!parameters) {
            xx = yy = cosine.get(), xy = sine.get(), yx = -xy;
            return {true, true, true};
        }
        // rotm's flag says which entries are given, and which are 1 or -1.
        const Real flag = parameters[0];
        if (flag == -2) return {false, false, false, false};
        xx = flag == 0 ? 1 : parameters[1], yy = flag == 0 ? 1 : parameters[4];
        yx = flag <= 0 ? parameters[2] : -1, xy = flag <= 0 ? parameters[3] : 1;
        return {true, true, true};
    }
    __device__ void operator()(T &x, T &y) const {
        const T new_x = scale_add(number<T>(xx), x, scale(number<T>(xy), y));
        y = scale_add(number<T>(yy), y, scale(number<T>(yx), x));
        x = new_x;
    }

    const Real *parameters;
    Factor<Real> cosine, sine;
    Real xx{}, xy{}, yx{}, yy{};
};

template <int Each, class T, class Rule>
__global__ void __launch_bounds__(kBlockThreads)
    map(int64_t length, Vector<T> x, Vector<T> y, Rule rule) {
    follow_previous_kernel();
    const Uses uses = rule.begin();
    const int64_t first = int64_t(blockIdx.x) * (Each * kBlockThreads) + threadIdx.x;
    T xs[Each], ys[Each];
#pragma unroll
    for (int e = 0; e < Each; ++e) {
        const int64_t i = first + e * kBlockThreads;
        xs[e] = load_if(uses.reads_x && i < length, x.at(i));
        ys[e] = load_if(uses.reads_y && i < length, y.at(i));
    }
#pragma unroll
    for (int e = 0; e < Each; ++e) {
        const int64_t i = first + e * kBlockThreads;
        rule(xs[e], ys[e]);
        store_if(uses.writes_x && i < length, x.at(i), xs[e]);
        store_if(uses.writes_y && i < length, y.at(i), ys[e]);
    }
}

// With an increment of 0 in an output, each pair depends on the one before.
template <class T, class Rule>
__global__ void map_in_order(int64_t length, Vector<T> x, Vector<T> y, Rule rule) {
    follow_previous_kernel();
    if (threadIdx.x > 0) return;
    const Uses uses = rule.begin();
#pragma unroll 1
    for (int64_t i = 0; i < length; ++i) {
        T from_x = uses.reads_x ? *x.at(i) : T{}, from_y = uses.reads_y ? *y.at(i) : T{};
        rule(from_x, from_y);
        if (uses.writes_y) *y.at(i) = from_y;
        if (uses.writes_x) *x.at(i) = from_x;
    }
}

template <template <class> class Rule, class T>
void apply(Pass &pass, const Operation &operation) {
    const Vector<T> x(operation.a), y(operation.c);
    const int64_t length = operation.c.rows();
    if (y.step == 0 || (x.step == 0 && operation.a.is_written))
        return launch<map_in_order<T, Rule<T>>>(pass, 1, length, x, y, Rule<T>(operation));
    // Measured on an H100: a swap needs more on its way than the rest.
    constexpr int bytes = std::is_same_v<Rule<T>, Swap<T>> ? 32 : 16;
    constexpr int each = std::max<int>(2, bytes / sizeof(T));
    launch<map<each, T, Rule<T>>>(pass, ceil_div(length, each * kBlockThreads), length, x, y,
                                  Rule<T>(operation));
}

} // namespace

void queue_vector_pairs(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        switch (operation.kind) {
        case Kind::kCopy: return apply<Copy, T>(pass, operation);
        case Kind::kSwap: return apply<Swap, T>(pass, operation);
        case Kind::kScale: return apply<Scale, T>(pass, operation);
        case Kind::kRotate:
        case Kind::kRotateScaled: return apply<Rotate, T>(pass, operation);
        default: return apply<Add, T>(pass, operation);
        }
    });
    pass.outcome.method = "map";
}

} // namespace blasgpu::cuda
