// Most calls go to OpenBLAS as they came. This file holds the exceptions: what it lacks, and where
// some version of it departs from reference BLAS.
#include "cpu/table_routines.hpp"

#include <atomic>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/elements.hpp"
#include "base/error.hpp"
#include "base/problems/make_rotation.hpp"
#include "cpu/call_gate.hpp"
#include "cpu/long_sums.hpp"
#include "cpu/loops.hpp"
#include "cpu/openblas.hpp"
#include "cpu/stand_ins.hpp"
#include "cpu/triangles.hpp"

namespace blasgpu::cpu {
namespace {

void call_cblas(const OpenBlas &library, const Request &request) {
    const Routine &routine = request.routine;
    void *function = library.find_once(library.known_functions[routine.index], routine.cblas_name);
    routine.call_cblas[library.has_wide_integers()](function, request.arguments);
}

void call_fortran(const OpenBlas &library, const Request &request) {
    const auto &[routine, arguments, operation] = request;
    const bool by_rows = arguments[0].integer == BLASGPU_ROW_MAJOR;
    std::array<const void *, std::tuple_size_v<Arguments>> passed{
        (arguments[1].integer == BLASGPU_LOWER) != by_rows ? "L" : "U"};
    // Every host of CUDA is little-endian, so these integers can be read with either width.
    for (int i = 2; i < routine.parameter_count; ++i) {
        const Role role = routine.parameters[i].role;
        const bool is_integer = role == Role::kSize || role == Role::kStride;
        passed[i - 1] = is_integer ? &arguments[i].integer : arguments[i].pointer;
    }
    passed[routine.parameter_count - 1] = reinterpret_cast<void *>(1); // the length of uplo
    void *function = library.find_once(library.known_functions[routine.index], routine.name, "_");
    std::apply([=](auto... all) { reinterpret_cast<void (*)(decltype(all)...)>(function)(all...); },
               passed);
}

template <class T>
void store(const Operand &result, T value) {
    *static_cast<T *>(result.matrix.data) = value;
}

// Older versions give 0 unless the increment is positive.
void norm(const OpenBlas &library, Request request) {
    int64_t &n = request.arguments[0].integer, &increment = request.arguments[2].integer;
    increment = n == 1 ? 1 : std::abs(increment);
    if (increment != 0) return call_cblas(library, request);
    const double repeats = double(n);
    n = increment = 1;
    call_cblas(library, request);
    request.operation.c.is_read = true;
    scale({std::sqrt(repeats)}, request.operation.c);
}

// Some versions sum the end of a dense vector wrongly in scasum, on Cooper Lake and Zen 4. Its
// parts are two runs of n floats, where one run could be too long for 32-bit sizes.
void sum_complex_floats(const OpenBlas &library, Request request) {
    void *real_sum = library.find_once(library.known_sasum, "cblas_sasum");
    float *parts = static_cast<float *>(request.operation.a.matrix.data), sums[2];
    for (int run = 0; run < 2; ++run) {
        request.arguments[1] = parts + run * request.operation.a.rows();
        request.arguments[3] = &sums[run];
        request.routine.call_cblas[library.has_wide_integers()](real_sum, request.arguments);
    }
    store(request.operation.c, sums[0] + sums[1]);
}

// With an increment of 0 in an output, each step needs the last one's result. Some kernels take
// several steps at once.
void step_by_step(const OpenBlas &library, Request request) {
    const Routine &routine = request.routine;
    const int64_t steps = std::exchange(request.arguments[0].integer, 1);
    for (int64_t step = 0; step < steps; ++step) {
        for (int i = 0; i < routine.parameter_count; ++i)
            if (const Parameter &parameter = routine.parameters[i]; parameter.role == Role::kVector)
                request.arguments[i] =
                    (request.operation.*parameter.operand).block(step, 0, 1, 1).matrix.data;
        call_cblas(library, request);
    }
}

// gemmtr, by halving the triangle. OpenBLAS has it only in newer versions, and slowly.
void multiply_in_triangle(const OpenBlas &library, const Operation &whole, int64_t first,
                          int64_t order) {
    const auto multiply = [&](int64_t row, int64_t col, int64_t rows, int64_t cols) {
        Operation part = whole;
        part.a = whole.a.block(row, 0, rows, whole.a.cols());
        part.b = whole.b.block(col, 0, cols, whole.a.cols());
        part.c = whole.c.block(row, col, rows, cols);
        library.gemm(part.as_gemm());
    };
    if (order == 1) return multiply(first, first, 1, 1);
    const int64_t half = order / 2, rest = order - half;
    if (whole.c.is_lower())
        multiply(first + half, first, rest, half);
    else
        multiply(first, first + half, half, rest);
    multiply_in_triangle(library, whole, first, half);
    multiply_in_triangle(library, whole, first + half, rest);
}

// For any matrix but a dense and general one, each thread keeps a whole result in the one buffer.
// A dense one goes through gemv, whatever its structure.
bool would_overrun(const OpenBlas &library, const Operation &operation) {
    const Operand &a = operation.a;
    if (operation.kind < Kind::kMatrixVector || operation.kind > Kind::kSolveVector) return false;
    if (a.storage == Storage::kDense && library.reads_past_vectors(operation.type)) return true;
    if (a.storage == Storage::kDense && a.is_general()) return false;
    constexpr int padding = 512, copies_of_inputs = 2;
    const int64_t room = OpenBlas::kBufferBytes / (library.threads() + copies_of_inputs);
    return std::max(a.rows(), a.cols()) > room / size_of(operation.type) - padding;
}

// With one vector, OpenBLAS divides by real numbers, but takes the reciprocals of complex ones.
bool would_lose_reciprocal(const Operation &operation) {
    return operation.kind == Kind::kSolveVector && is_complex(operation.type) &&
           has_extreme_diagonal(operation.a);
}

// Returns whether the operation is one for which OpenBLAS does not serve.
bool run_own_loop(const OpenBlas &library, const Operation &operation) {
    const auto &[kind, type, alpha, beta, a, b, c, d, first_index] = operation;
    if (kind == Kind::kScale || kind == Kind::kRescale) {
        scale(kind == Kind::kScale ? alpha : beta, c);
    } else if (kind == Kind::kWideDot) {
        const double sum = alpha.re + wide_dot(a, b);
        type == BLASGPU_TYPE_F64 ? store(c, sum) : store(c, float(sum));
    } else if (kind == Kind::kLargest) {
        store(c, a.empty() ? 0 : index_of_largest(a));
    } else if (is_reduction(kind) && a.empty()) {
        scale({0}, c);
    } else if (kind == Kind::kDot && library.reads_past_vectors(type)) {
        complex_dot(operation);
    } else if (would_overrun(library, operation) || would_lose_reciprocal(operation)) {
        apply_matrix(operation);
    } else {
        return false;
    }
    return true;
}

PoolShare share_of_pool(const OpenBlas &library, const Operation &operation) {
    const auto &[kind, type, alpha, beta, a, b, c, d, first_index] = operation;
    if (kind < Kind::kMatrixVector || kind == Kind::kSolveVector) return {};
    const bool has_triangle = kind == Kind::kTriangularProduct || kind == Kind::kSolve;
    // Nothing smaller is shared out, and a trmm or trsm goes by the columns of B alone.
    const auto is_small = [](const Operand &x) { return double(x.rows()) * x.cols() < 1024; };
    if (is_small(c) && (has_triangle || is_small(a))) return {};
    if (has_triangle)
        return {int(std::min<int64_t>(library.threads(), c.cols())), library.threads()};
    if (is_level_3(kind)) return library.share_for(operation.like_product(), type);
    const Runs runs = (kind >= Kind::kRank1 ? c : a).runs();
    return library.share_for({runs.count, 1, runs.width()}, type);
}

void run_on_openblas(const OpenBlas &library, const Request &request) {
    const OpenBlasCall call(share_of_pool(library, request.operation));
    const Operation &operation = request.operation;
    for (const Operand *x : operation.operands())
        if (x->is_written && x->matrix.step == 0) return step_by_step(library, request);
    switch (operation.kind) {
    case Kind::kNorm: return norm(library, request);
    case Kind::kAbsoluteSum:
        if (operation.type != BLASGPU_TYPE_COMPLEX_F32 || request.arguments[2].integer != 1) break;
        return sum_complex_floats(library, request);
    case Kind::kMatrixVector:
        if (operation.beta.is(0)) scale({0}, operation.c); // some versions would keep a NaN
        break;
    case Kind::kRankK:
        if (operation.c.is_mirrored()) break;
        return multiply_in_triangle(library, operation, 0, operation.c.rows());
    case Kind::kTriangularProduct:
    case Kind::kSolve: return apply_triangle(library, request, call_cblas);
    default: break;
    }
    is_lapacks(request) ? call_fortran(library, request) : call_cblas(library, request);
}

const OpenBlas &library_for(const Request &request, const Settings &settings) {
    const OpenBlas &usual = OpenBlas::instance(settings.openblas);
    const bool falls_short =
        (usual.reads_past_vectors(request.operation.type) && request.routine.level < 3) ||
        (!usual.has_wide_integers() && size_beyond_32_bits(request));
    return falls_short ? OpenBlas::instance(OpenBlasCopy::kBundled) : usual;
}

} // namespace

const char *perform(const Request &given, const Settings &settings) {
    Request request = given;
    if (makes_rotation(request.operation.kind)) {
        const StandIns aligned(request, /*has_wide_integers=*/true);
        with_sum_type(request.operation.type,
                      [&](auto value) { RotationMaker<decltype(value)>{request.operation}(); });
        aligned.copy_outputs_back();
        return "scalar";
    }
    const OpenBlas &library = library_for(request, settings);
    if (!library.loaded()) fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, library.description());
    const StandIns stand_ins(request, library.has_wide_integers());
    bool is_own = false;
    const auto run = [&](const Request &part) {
        is_own = run_own_loop(library, part.operation);
        if (!is_own) run_on_openblas(library, part);
    };
    has_long_sums(request.operation) ? sum_in_slices(request, run) : run(request);
    stand_ins.copy_outputs_back();
    return is_own ? "loop" : "openblas";
}

} // namespace blasgpu::cpu
