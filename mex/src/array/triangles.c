#include "array/triangles.h"

/* BLAS has no flag that only conjugates, so conj(A) \ b is done as conj(A \ conj(b)). */
device_array substitute(const mex_call *call, device_array a, blasgpu_uplo uplo, device_array b) {
    const int is_only_conjugated = is_dense(a) && a.is_conjugated;
    const blasgpu_transpose turned = a.is_conjugated ? BLASGPU_CONJ_TRANS : BLASGPU_TRANS;
    const blasgpu_transpose op = is_dense(a) ? BLASGPU_NO_TRANS : turned;
    const device_array x = copy_as(call, is_only_conjugated ? conjugated(b) : b, a.type);
    const int64_t rows = (int64_t)x.extents[0], columns = (int64_t)x.extents[1];
    const core_scalar one = in_precision((scalar){1, 0}, x.type);
#define SOLVE(letter, alpha)                                                                       \
    (columns == 1                                                                                  \
         ? blasgpu_##letter##trsv(call->context, BLASGPU_COL_MAJOR, uplo, op, BLASGPU_NON_UNIT,    \
                                  rows, (void *)a.data, rows, (void *)x.data, 1)                   \
         : blasgpu_##letter##trsm(call->context, BLASGPU_COL_MAJOR, BLASGPU_LEFT, uplo, op,        \
                                  BLASGPU_NON_UNIT, rows, columns, alpha, (void *)a.data, rows,    \
                                  (void *)x.data, rows))
    check_status(call, BY_TYPE(x.type, SOLVE(s, 1), SOLVE(d, 1), SOLVE(c, &one), SOLVE(z, &one)));
#undef SOLVE
    return is_only_conjugated ? conjugated(x) : x;
}

/* With no product to add and beta = 0, gemmtr only clears a triangle. */
static void clear_lower_triangle(const mex_call *call, device_array square, blasgpu_layout layout) {
    static const core_scalar zero;
    const int64_t ld = layout == BLASGPU_COL_MAJOR ? square.column_step : square.row_step;
#define CLEAR(letter, weight)                                                                      \
    blasgpu_##letter##gemmtr(call->context, layout, BLASGPU_LOWER, BLASGPU_NO_TRANS,               \
                             BLASGPU_NO_TRANS, (int64_t)square.extents[0], 0, weight, NULL, ld,    \
                             NULL, ld, weight, (void *)square.data, ld)
    check_status(call,
                 BY_TYPE(square.type, CLEAR(s, 0), CLEAR(d, 0), CLEAR(c, &zero), CLEAR(z, &zero)));
#undef CLEAR
}

static size_t clamped(int64_t value, size_t most) {
    return value < 0 ? 0 : (size_t)value < most ? (size_t)value : most;
}

/* That part is some whole columns, and then a triangle on top of a rectangle. */
static void clear_below(const mex_call *call, device_array matrix, int64_t diagonal,
                        blasgpu_layout layout) {
    const shape size = shape_of(matrix);
    const size_t row = clamped(1 - diagonal, size.rows);
    const size_t column = clamped(diagonal - 1, size.columns);
    const size_t order = clamped((int64_t)(size.rows - row), size.columns - column);
    fill(call, part_of(matrix, 0, 0, (shape){size.rows, column}), (scalar){0, 0});
    fill(call, part_of(matrix, row + order, column, (shape){size.rows - row - order, order}),
         (scalar){0, 0});
    clear_lower_triangle(call, part_of(matrix, row, column, (shape){order, order}), layout);
}

device_array copy_triangle(const mex_call *call, device_array matrix, structure side,
                           int64_t diagonal) {
    const device_array copy = copy_as(call, matrix, matrix.type);
    const int is_upper = side == STRUCTURE_UPPER;
    if (is_upper)
        clear_below(call, copy, diagonal, BLASGPU_COL_MAJOR);
    else
        clear_below(call, transposed(copy), -diagonal, BLASGPU_ROW_MAJOR);
    if (is_upper ? diagonal >= 0 : diagonal <= 0) copy.block->structure = side;
    return copy;
}
