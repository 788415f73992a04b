#include "api/vector_routes.hpp"

#include <optional>
#include <utility>

#include "api/boundary.hpp"
#include "api/view_arguments.hpp"
#include "base/problems/symmetry.hpp"
#include "dispatch/array_call.hpp"

namespace blasgpu {
namespace {

constexpr blasgpu_type kS = BLASGPU_TYPE_F32, kD = BLASGPU_TYPE_F64, kC = BLASGPU_TYPE_COMPLEX_F32;

bool is_blas_type(blasgpu_type type) { return serves_as_output(type) && !is_half(type); }

// Converts to whichever pointer a routine takes.
struct Address {
    void *pointer;

    template <class T>
    operator T *() const {
        return static_cast<T *>(pointer);
    }
};

// As BLAS names one: by its lowest address.
struct Vector {
    Vector(void *first, blasgpu_type type, int64_t length, int64_t stride, bool conjugated)
        : step(length > 1 ? stride : 1), conjugated(conjugated),
          data{static_cast<char *>(first) + (step < 0 ? (length - 1) * step * size_of(type) : 0)} {}
    Vector(const View &x, const Axis &axis, int array)
        : Vector(x.data, x.type, axis.length, axis.strides[array], x.conjugated) {}
    // Of a matrix with one row or one column.
    explicit Vector(const Matrix &x)
        : Vector(x.data, x.type, x.rows * x.cols, x.run_count() > 1 ? x.ld : x.step, x.conjugated) {
    }

    int64_t step;
    bool conjugated;
    Address data;
};

std::optional<blasgpu_status> dot(blasgpu_context *ctx, blasgpu_type type, int64_t n, Vector x,
                                  Vector y, Address result) {
    if (y.conjugated) std::swap(x, y);
    if (y.conjugated) return std::nullopt;
    const auto call = [&](auto routine) {
        return routine(ctx, n, x.data, x.step, y.data, y.step, result);
    };
    if (!is_complex(type)) return type == kS ? call(blasgpu_sdot) : call(blasgpu_ddot);
    if (x.conjugated) return call(type == kC ? blasgpu_cdotc : blasgpu_zdotc);
    return call(type == kC ? blasgpu_cdotu : blasgpu_zdotu);
}

std::optional<blasgpu_status> gemv(blasgpu_context *ctx, Matrix a, const Vector &x,
                                   const Vector &y) {
    if (!a.plain() || x.conjugated || x.step == 0) return std::nullopt;
    // BLAS conjugates only with a transpose.
    const blasgpu_transpose op = a.conjugated ? BLASGPU_CONJ_TRANS : BLASGPU_NO_TRANS;
    if (a.conjugated) a = a.transposed();
    const auto call = [&](auto routine, auto one, auto zero) {
        return routine(ctx, a.row_major ? BLASGPU_ROW_MAJOR : BLASGPU_COL_MAJOR, op, a.rows, a.cols,
                       one, Address{a.data}, a.ld, x.data, x.step, zero, y.data, y.step);
    };
    static constexpr float floats[] = {1, 0, 0};
    static constexpr double doubles[] = {1, 0, 0};
    if (!is_complex(a.type))
        return a.type == kS ? call(blasgpu_sgemv, 1, 0) : call(blasgpu_dgemv, 1, 0);
    return a.type == kC ? call(blasgpu_cgemv, floats, floats + 1)
                        : call(blasgpu_zgemv, doubles, doubles + 1);
}

// The one axis along which all terms lie, if there is one result.
std::optional<Axis> only_axis(const Reduction &problem) {
    const View &out = problem.out, &x = problem.x, &y = problem.y;
    if (out.rank == 0 && x.rank == 1 && y.rank == 0) return Axis{x.length(0), {0, x.stride(0)}};
    Axes kept, reduced;
    problem.split_axes(kept, reduced);
    if (kept.count() > 0 || reduced.count() > 1) return std::nullopt;
    return reduced[0];
}

std::optional<blasgpu_status> route(blasgpu_context *ctx, const Reduction &problem) {
    const View &out = problem.out, &x = problem.x, &y = problem.y;
    const blasgpu_reduction op = problem.op;
    if (op != BLASGPU_SUM_OF_PRODUCTS && op != BLASGPU_NORM_1 && op != BLASGPU_NORM_2)
        return std::nullopt;
    const std::optional<Axis> found = only_axis(problem);
    if (!x.data || !is_blas_type(x.type) || !found) return std::nullopt;
    const Axis &axis = *found;
    const Vector first(x, axis, 1);
    const Address result{out.data};
    if (op == BLASGPU_SUM_OF_PRODUCTS && y.data && y.type == x.type && out.type == x.type)
        return dot(ctx, x.type, axis.length, first, {y, axis, 2}, result);

    if (out.type != (is_double(x.type) ? kD : kS) || first.step == 0) return std::nullopt;
    const auto call = [&](auto routine) {
        return routine(ctx, axis.length, first.data, pace_of(first.step), result);
    };
    if (op == BLASGPU_NORM_1 && !is_complex(x.type))
        return x.type == kS ? call(blasgpu_sasum) : call(blasgpu_dasum);
    if (op != BLASGPU_NORM_2) return std::nullopt;
    if (!is_complex(x.type)) return x.type == kS ? call(blasgpu_snrm2) : call(blasgpu_dnrm2);
    return x.type == kC ? call(blasgpu_scnrm2) : call(blasgpu_dznrm2);
}

std::optional<blasgpu_status> route(blasgpu_context *ctx, const Gemm &problem) {
    const Matrix &a = problem.a, &b = problem.b, &d = problem.d;
    const bool is_alike = is_blas_type(d.type) && a.type == d.type && b.type == d.type;
    if (!is_alike || !problem.has_product() || d.count > 1) return std::nullopt;
    if (d.rows == 1 && d.cols == 1) return dot(ctx, d.type, a.cols, Vector(a), Vector(b), {d.data});
    if (d.cols == 1) return gemv(ctx, a, Vector(b), Vector(d));
    if (d.rows == 1) return gemv(ctx, b.transposed(), Vector(a), Vector(d));
    return std::nullopt;
}

// A bad argument is left to the general route, which names it as the caller does.
bool has_run(std::optional<blasgpu_status> status) {
    if (!status || *status == BLASGPU_ERROR_INVALID_ARGUMENT) return false;
    if (*status != BLASGPU_SUCCESS) fail_as_last_call(*status);
    return true;
}

// x' x is real, but fused multiply-adds leave rounding errors in dotc's imaginary part.
void clear_imaginary_part(Context &context, const Matrix &number) {
    View part{number.data, is_double(number.type) ? kD : kS};
    part.data = part.at(1);
    find_device(part, "out");
    Progress progress(context.observer);
    ArrayCall{context, part.device, progress}.run(Map::filling(part, 0));
}

} // namespace

bool ran_as_vector_routine(blasgpu_context *ctx, const Reduction &problem) {
    return has_run(route(ctx, problem));
}

bool ran_as_vector_routine(blasgpu_context *ctx, const Gemm &problem) {
    if (!has_run(route(ctx, problem))) return false;
    if (symmetry_of(problem) == Symmetry::kHermitian) clear_imaginary_part(resolve(ctx), problem.d);
    return true;
}

} // namespace blasgpu
