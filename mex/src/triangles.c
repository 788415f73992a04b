#include "triangles.h"

#include "context.h"

static int are_zero(const char *data, size_t first, size_t count, float_type type) {
    const size_t parts = type.is_complex ? 2 : 1;
    for (size_t i = first * parts; i < (first + count) * parts; ++i)
        if (type.is_single ? ((const float *)data)[i] != 0 : ((const double *)data)[i] != 0)
            return 0;
    return 1;
}

structure structure_of(const char *data, size_t order, float_type type) {
    int is_upper = 1, is_lower = 1;
    for (size_t j = 0; j < order && (is_upper || is_lower); ++j) {
        is_upper = is_upper && are_zero(data, j * order + j + 1, order - j - 1, type);
        is_lower = is_lower && are_zero(data, j * order, j, type);
    }
    return is_upper ? STRUCTURE_UPPER : is_lower ? STRUCTURE_LOWER : STRUCTURE_GENERAL;
}

void substitute(const mex_call *call, blas_matrix a, blasgpu_uplo uplo, device_array x) {
    const core_scalar one = in_precision((scalar){1, 0}, x.type);
    const int64_t columns = (int64_t)x.extents[1];
#define SOLVE(letter, alpha)                                                                       \
    (columns == 1                                                                                  \
         ? blasgpu_##letter##trsv(shared_context(call), BLASGPU_COL_MAJOR, uplo, a.transpose,      \
                                  BLASGPU_NON_UNIT, a.rows, a.data, a.rows, (void *)x.data, 1)     \
         : blasgpu_##letter##trsm(shared_context(call), BLASGPU_COL_MAJOR, BLASGPU_LEFT, uplo,     \
                                  a.transpose, BLASGPU_NON_UNIT, a.rows, columns, alpha, a.data,   \
                                  a.rows, (void *)x.data, a.rows))
    check_status(call, BY_TYPE(x.type, SOLVE(s, 1), SOLVE(d, 1), SOLVE(c, &one), SOLVE(z, &one)));
#undef SOLVE
}

/* With no product to add and beta = 0, gemmtr only clears a triangle. */
static void clear_lower_triangle(const mex_call *call, device_array square, blasgpu_layout layout) {
    static const core_scalar zero;
    const int64_t ld = layout == BLASGPU_COL_MAJOR ? square.column_step : square.row_step;
#define CLEAR(letter, weight)                                                                      \
    blasgpu_##letter##gemmtr(shared_context(call), layout, BLASGPU_LOWER, BLASGPU_NO_TRANS,        \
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
    set_to_zero(call, part_of(matrix, 0, 0, (shape){size.rows, column}));
    set_to_zero(call,
                part_of(matrix, row + order, column, (shape){size.rows - row - order, order}));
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
