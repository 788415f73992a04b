// The triangle is halved, so that most of the work is in products. Only the columns that need it
// go to a plain loop, and only in small blocks of the diagonal.
#include "cpu/triangles.hpp"

#include "base/elements.hpp"
#include "base/problems/halves.hpp"
#include "cpu/forward.hpp"
#include "cpu/loops.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int64_t kMostLoopRows = 16, kMostKeptFloats = 2048, kMostLoopWork = 256;

// Only in strsm do the zeros meet solved values, to which A could have brought Inf or NaN.
bool is_strsm(const Operation &operation) {
    return operation.kind == Kind::kSolve && operation.type == BLASGPU_TYPE_F32;
}

bool has_hard_triangle(const Operation &operation) {
    if (is_strsm(operation)) return !has_normal_diagonal(operation.a) || !is_finite(operation.a);
    return operation.kind == Kind::kSolve && has_extreme_diagonal(operation.a);
}

bool is_easy(const Operation &operation) {
    return is_finite(operation.c) && !has_hard_triangle(operation);
}

// Returns whether `run` has given the result, and otherwise leaves B as it was.
template <class Run>
bool try_whole(const Operation &whole, Run run) {
    const Matrix &b = whole.c.matrix;
    if (!is_strsm(whole) || b.elements() > kMostKeptFloats) {
        if (!is_easy(whole)) return false;
        run();
        return true;
    }
    // Keeping a small B costs less than reading all of A.
    if (has_extreme_diagonal(whole.a)) return false;
    float kept[kMostKeptFloats], *const values = static_cast<float *>(b.data);
    const int64_t length = b.dense() ? b.elements() : b.run_length();
    for (int64_t j = 0; j * length < b.elements(); ++j)
        std::copy_n(values + j * b.ld, length, kept + j * length);
    run();
    if (is_finite(whole.c)) return true;
    for (int64_t j = 0; j * length < b.elements(); ++j)
        std::copy_n(kept + j * length, length, values + j * b.ld);
    return false;
}

// For a part with an alpha of 1, as a call with the triangle on the left.
Arguments arguments_for(const Operation &part) {
    static constexpr Complex<float> one_in_floats{1, 0};
    static constexpr Complex<double> one_in_doubles{1, 0};
    const Argument one = !is_complex(part.type) ? Argument(1.0)
                         : is_double(part.type) ? Argument(&one_in_doubles)
                                                : Argument(&one_in_floats);
    const Matrix &a = part.a.matrix, &c = part.c.matrix;
    const bool transposes = a.row_major != c.row_major;
    const blasgpu_transpose plain = transposes ? BLASGPU_TRANS : BLASGPU_NO_TRANS,
                            conjugated = transposes ? BLASGPU_CONJ_TRANS : BLASGPU_CONJ_NO_TRANS;
    return {c.row_major ? BLASGPU_ROW_MAJOR : BLASGPU_COL_MAJOR,
            BLASGPU_LEFT,
            part.a.is_lower() != transposes ? BLASGPU_LOWER : BLASGPU_UPPER,
            a.conjugated ? conjugated : plain,
            part.a.structure == Structure::kUnitTriangular ? BLASGPU_UNIT : BLASGPU_NON_UNIT,
            c.rows,
            c.cols,
            one,
            a.data,
            a.ld,
            c.data,
            c.ld};
}

Operation columns_of(Operation whole, int64_t first, int64_t end) {
    whole.c = whole.c.block(0, first, whole.c.rows(), end - first);
    return whole;
}

Operation as_level_2(Operation column) {
    column.kind = column.kind == Kind::kSolve ? Kind::kSolveVector : Kind::kTriangularVector;
    column.c = Operand::general(column.c.matrix.column_major());
    return column;
}

// Every result depends on the first row, so a NaN there has nowhere to spread.
bool starts_with_nan(const Operation &column) {
    return is_nan(column.c.block(column.a.is_lower() ? 0 : column.c.rows() - 1, 0, 1, 1));
}

template <class Run>
void apply_by_columns(const Operation &block, Run run) {
    const bool is_hard = has_hard_triangle(block);
    int64_t done = 0;
    for (int64_t col = 0; col < block.c.cols(); ++col) {
        const Operation column = columns_of(block, col, col + 1);
        if (starts_with_nan(column) || (!is_hard && is_finite(column.c))) continue;
        if (done < col) run(columns_of(block, done, col));
        apply_matrix(as_level_2(column));
        done = col + 1;
    }
    if (done < block.c.cols()) run(columns_of(block, done, block.c.cols()));
}

template <class Run>
void apply_in_halves(const OpenBlas &library, const Operation &whole, Run run) {
    if (whole.a.rows() <= kMostLoopRows) return apply_by_columns(whole, run);
    for (const Operation &part : halves_of_triangle(whole)) {
        if (part.is_gemm())
            library.gemm(part.as_gemm());
        else
            is_easy(part) ? run(part) : apply_in_halves(library, part, run);
    }
}

template <class Int>
void call_trsm(const OpenBlas &library, const Operation &solve) {
    constexpr const char *names[] = {"cblas_strsm", "cblas_dtrsm", "cblas_ctrsm", "cblas_ztrsm"};
    const int index = blas_index_of(solve.type);
    with_sum_type(solve.type, [&](auto zero) {
        using Alpha = std::conditional_t<kIsComplex<decltype(zero)>, void *, decltype(zero)>;
        Forward<void, int, int, int, int, int, Int, Int, Alpha, void *, Int, void *, Int>::call(
            library.find_once(library.known_trsm[index], names[index]), arguments_for(solve));
    });
}

template <class Int>
void call_trsv(const OpenBlas &library, const Operation &solve) {
    constexpr const char *names[] = {"cblas_strsv", "cblas_dtrsv", "cblas_ctrsv", "cblas_ztrsv"};
    const int index = blas_index_of(solve.type);
    const Matrix &a = solve.a.matrix, &x = solve.c.matrix;
    Forward<void, int, int, int, int, Int, void *, Int, void *, Int>::call(
        library.find_once(library.known_trsv[index], names[index]),
        {a.row_major ? BLASGPU_ROW_MAJOR : BLASGPU_COL_MAJOR,
         solve.a.is_lower() ? BLASGPU_LOWER : BLASGPU_UPPER,
         a.conjugated ? BLASGPU_CONJ_NO_TRANS : BLASGPU_NO_TRANS,
         solve.a.structure == Structure::kUnitTriangular ? BLASGPU_UNIT : BLASGPU_NON_UNIT, a.rows,
         a.data, a.ld, x.data, x.row_major ? x.ld : 1});
}

} // namespace

void apply_triangle(const OpenBlas &library, const Request &request,
                    void (*run)(const OpenBlas &, const Request &)) {
    if (try_whole(request.operation, [&] { run(library, request); })) return;
    Operation unscaled = request.operation;
    if (!unscaled.alpha.is(1)) scale(unscaled.alpha, unscaled.c);
    unscaled.alpha = {1};
    apply_in_halves(library, unscaled, [&](const Operation &part) {
        run(library, {request.routine, arguments_for(part), part});
    });
}

void solve_triangle(const OpenBlas &library, const Operand &a, const Matrix &b) {
    const Operation whole{Kind::kSolve, b.type, {1}, {0}, a, {}, Operand::general(b)};
    const bool is_wide = library.has_wide_integers();
    if (b.rows <= kMostLoopRows && b.rows * b.elements() <= kMostLoopWork) {
        for (int64_t col = 0; col < b.cols; ++col)
            apply_matrix(as_level_2(columns_of(whole, col, col + 1)));
    } else if (b.cols == 1 && !has_extreme_diagonal(a)) {
        (is_wide ? call_trsv<int64_t> : call_trsv<int32_t>)(library, whole);
    } else {
        const auto run = [&](const Operation &part) {
            (is_wide ? call_trsm<int64_t> : call_trsm<int32_t>)(library, part);
        };
        if (!try_whole(whole, [&] { run(whole); })) apply_in_halves(library, whole, run);
    }
}

} // namespace blasgpu::cpu
