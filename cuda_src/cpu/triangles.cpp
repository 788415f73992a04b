// The triangle is halved, so that most of the work is in products. Only the columns that need it
// go to a plain loop, and only in small blocks of the diagonal.
#include "cpu/triangles.hpp"

#include "base/problems/halves.hpp"
#include "cpu/loops.hpp"

namespace blasgpu::cpu {
namespace {

constexpr int64_t kMostLoopRows = 16, kMostKeptFloats = 2048;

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
Request request_for(const Routine &routine, const Operation &part) {
    static constexpr Complex<float> one_in_floats{1, 0};
    static constexpr Complex<double> one_in_doubles{1, 0};
    const Argument one = !is_complex(part.type) ? Argument(1.0)
                         : is_double(part.type) ? Argument(&one_in_doubles)
                                                : Argument(&one_in_floats);
    const Matrix &a = part.a.matrix, &c = part.c.matrix;
    const bool transposes = a.row_major != c.row_major;
    const blasgpu_transpose plain = transposes ? BLASGPU_TRANS : BLASGPU_NO_TRANS,
                            conjugated = transposes ? BLASGPU_CONJ_TRANS : BLASGPU_CONJ_NO_TRANS;
    return {routine,
            {c.row_major ? BLASGPU_ROW_MAJOR : BLASGPU_COL_MAJOR, BLASGPU_LEFT,
             part.a.is_lower() != transposes ? BLASGPU_LOWER : BLASGPU_UPPER,
             a.conjugated ? conjugated : plain,
             part.a.structure == Structure::kUnitTriangular ? BLASGPU_UNIT : BLASGPU_NON_UNIT,
             c.rows, c.cols, one, a.data, a.ld, c.data, c.ld},
            part};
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

} // namespace

void apply_triangle(const OpenBlas &library, const Request &request,
                    void (*run)(const OpenBlas &, const Request &)) {
    if (try_whole(request.operation, [&] { run(library, request); })) return;
    Operation unscaled = request.operation;
    if (!unscaled.alpha.is(1)) scale(unscaled.alpha, unscaled.c);
    unscaled.alpha = {1};
    apply_in_halves(library, unscaled, [&](const Operation &part) {
        run(library, request_for(request.routine, part));
    });
}

} // namespace blasgpu::cpu
