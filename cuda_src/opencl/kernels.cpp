#include "opencl/kernels.hpp"

#include <map>
#include <mutex>

#include "base/arithmetic.hpp"
#include "base/elements.hpp"
#include "base/error.hpp"
#include "base/problems/scalar_value.hpp"

namespace blasgpu::opencl {
namespace {

constexpr size_t kGroupSize = 64;

constexpr const char *kSource = R"(
#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if IS_COMPLEX
T conjugate(T x) { return (T)(x.x, -x.y); }
T times(T x, T y) { return (T)(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x); }
T scaled(T factor, T x) { return factor.y == 0 ? factor.x * x : times(factor, x); }
int exponent_of(T x) { return clamp(ilogb(fmax(fabs(x.x), fabs(x.y))), -2000, 2000); }
// Smith's method, on values that are scaled so that no step leaves the range.
T over(T x, T y) {
    const int of_x = exponent_of(x), of_y = exponent_of(y);
    x = ldexp(x, -of_x), y = ldexp(y, -of_y);
    if (fabs(y.x) < fabs(y.y)) x = (T)(x.y, -x.x), y = (T)(y.y, -y.x);
    const REAL ratio = y.y / y.x;
    return ldexp((T)(x.x + x.y * ratio, x.y - x.x * ratio) / (y.x + y.y * ratio), of_x - of_y);
}
T rectified(T x) { return x; }
#else
T conjugate(T x) { return x; }
T times(T x, T y) { return x * y; }
T scaled(T factor, T x) { return factor * x; }
T over(T x, T y) { return x / y; }
T rectified(T x) { return x < 0 ? 0 : x; }
#endif

kernel void scale(int count, global T *x, T factor, int is_zero) {
    const int i = get_global_id(0);
    if (i < count) x[i] = is_zero ? (T)(0) : scaled(factor, x[i]);
}

kernel void apply_epilogue(int count, global T *x, int rows, int cols, global const T *bias,
                           int has_bias, int per_row, int relu) {
    const int i = get_global_id(0);
    if (i >= count) return;
    const T sum = has_bias ? x[i] + bias[per_row ? i % rows : i / rows % cols] : x[i];
    x[i] = relu ? rectified(sum) : sum;
}

kernel void fill_other_triangle(int count, global T *x, int n, int is_lower, int is_hermitian) {
    const int i = get_global_id(0), row = i % n, col = i / n % n;
    if (i >= count || (is_lower ? row >= col : row <= col)) return;
    const T opposite = x[i + (row - col) * (n - 1)];
    x[i] = is_hermitian ? conjugate(opposite) : opposite;
}

kernel void make_diagonal_real(int count, global REAL *parts, int n) {
    const long i = get_global_id(0);
    if (i < count) parts[2 * (i * n + i % n) + 1] = 0;
}

// Each work-item has one column of c. The host turns an upper triangle into a lower one, by
// starting at the last element with negative strides.
kernel void apply_triangle(int cols, int n, T alpha, int solves, int is_unit, int is_conjugated,
                           global const T *a, int a_first, int a_down, int a_right,
                           global T *c, int c_first, int c_down, int c_right) {
    const int col = get_global_id(0);
    if (col >= cols) return;
    T x[MOST_ROWS];
    for (int i = 0; i < n; ++i) {
        global T *element = c + (c_first + i * c_down + col * c_right);
        x[i] = scaled(alpha, *element);
        T sum = (T)(0), diagonal = (T)(0);
        for (int j = 0; j < i + !is_unit; ++j) {
            T value = a[a_first + i * a_down + j * a_right];
            if (is_conjugated) value = conjugate(value);
            if (j < i) sum += times(value, x[j]); else diagonal = value;
        }
        if (solves) *element = x[i] = is_unit ? x[i] - sum : over(x[i] - sum, diagonal);
        else *element = sum + (is_unit ? x[i] : times(diagonal, x[i]));
    }
}
)";

Handle compile(const Device &device, blasgpu_type type) {
    const char *real = is_double(type) ? "double" : "float", *source = kSource;
    const std::string options =
        concat("-DREAL=", real, " -DT=", real, is_complex(type) ? "2" : "",
               " -DIS_DOUBLE=", is_double(type), " -DIS_COMPLEX=", is_complex(type),
               " -DMOST_ROWS=", kMostTriangleRows);
    Status status = 0;
    Handle program =
        api().CreateProgramWithSource(context_of(device), 1, &source, nullptr, &status);
    if (!status) status = api().BuildProgram(program, 1, &device.id, options.c_str(), {}, {});
    if (status && program) api().ReleaseProgram(program);
    check(status, "compiling kernels");
    return program;
}

Handle program_for(const Device &device, blasgpu_type type) {
    static std::mutex mutex;
    static auto *programs = new std::map<std::pair<Handle, blasgpu_type>, Handle>;
    const std::lock_guard lock(mutex);
    Handle &program = (*programs)[{device.id, type}];
    return program ? program : program = compile(device, type);
}

// The kernel's first argument is the number of work-items.
template <class... Arguments>
void launch(Session &session, const char *name, blasgpu_type type, int64_t items,
            const Arguments &...arguments) {
    Handle kernel = session.kernel(program_for(session.device(), type), name);
    uint32_t index = 0;
    const auto pass = [&](const auto &given) {
        using Given = std::decay_t<decltype(given)>;
        const auto set = [&](auto value) {
            check(api().SetKernelArg(kernel, index++, sizeof value, &value), "passing an argument");
        };
        if constexpr (std::is_same_v<Given, Scalar>)
            with_sum_type(type, [&](auto zero) { set(value_of<decltype(zero)>(given)); });
        else if constexpr (std::is_integral_v<Given>)
            set(int32_t(given));
        else
            set(given);
    };
    pass(items), (pass(arguments), ...);
    const size_t all = round_up(items, kGroupSize);
    check(api().EnqueueNDRangeKernel(session.queue(), kernel, 1, nullptr, &all, &kGroupSize, 0,
                                     nullptr, nullptr),
          "starting a kernel");
}

struct Walk {
    Handle buffer;
    int64_t first, down, right;
};

Walk walk_of(const Session &session, const Matrix &x, bool from_last_row, bool from_last_col) {
    const Place place = session.place_of(x);
    Walk walk{place.buffer, int64_t(place.offset), x.row_major ? x.ld : 1, x.row_major ? 1 : x.ld};
    if (from_last_row) walk.first += (x.rows - 1) * walk.down, walk.down *= -1;
    if (from_last_col) walk.first += (x.cols - 1) * walk.right, walk.right *= -1;
    return walk;
}

} // namespace

void scale(Session &session, const Matrix &x, const Scalar &factor) {
    launch(session, "scale", x.type, x.elements(), session.place_of(x).buffer, factor,
           factor.is(0));
}

void apply_epilogue(Session &session, const Matrix &x, const Epilogue &epilogue) {
    const bool has_bias = epilogue.bias;
    launch(session, "apply_epilogue", x.type, x.elements(), session.place_of(x).buffer, x.rows,
           x.cols, session.place_of(has_bias ? epilogue.values(x) : x).buffer, has_bias,
           epilogue.per_row, epilogue.relu);
}

void fill_other_triangle(Session &session, const Operand &x) {
    launch(session, "fill_other_triangle", x.matrix.type, x.matrix.elements(),
           session.place_of(x.matrix).buffer, x.rows(), x.is_lower() != x.matrix.row_major,
           x.is_hermitian());
}

void make_diagonal_real(Session &session, const Operand &x) {
    launch(session, "make_diagonal_real", x.matrix.type, x.rows() * x.matrix.count,
           session.place_of(x.matrix).buffer, x.rows());
}

void apply_triangle(Session &session, const Operation &operation) {
    const Operand &triangle = operation.a;
    const bool backwards = !triangle.is_lower();
    const Walk a = walk_of(session, triangle.matrix, backwards, backwards);
    const Walk c = walk_of(session, operation.c.matrix, backwards, false);
    launch(session, "apply_triangle", operation.type, operation.c.cols(), triangle.rows(),
           operation.alpha, operation.kind == Kind::kSolve,
           triangle.structure == Structure::kUnitTriangular, triangle.matrix.conjugated, a.buffer,
           a.first, a.down, a.right, c.buffer, c.first, c.down, c.right);
}

} // namespace blasgpu::opencl
