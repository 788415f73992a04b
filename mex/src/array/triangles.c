#include "array/triangles.h"

#include "array/arithmetic.h"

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

void keep_triangle(const mex_call *call, device_array matrix, structure side, int64_t diagonal) {
    if (side == STRUCTURE_UPPER)
        clear_below(call, matrix, diagonal, BLASGPU_COL_MAJOR);
    else
        clear_below(call, transposed(matrix), -diagonal, BLASGPU_ROW_MAJOR);
}

device_array copy_triangle(const mex_call *call, device_array matrix, structure side,
                           int64_t diagonal) {
    const device_array copy = copy_as(call, matrix, matrix.type);
    keep_triangle(call, copy, side, diagonal);
    if (side == STRUCTURE_UPPER ? diagonal >= 0 : diagonal <= 0) copy.block->structure = side;
    return copy;
}

static void return_triangle(const mex_call *call, structure side) {
    const argument a = operand_at(call, 1, "A"), k = argument_at(call, 2, "k");
    read_matrix(a);
    const int64_t diagonal = k.value == NULL ? 0 : read_integer(k);
    return_array(call, copy_triangle(call, on_device(a), side, diagonal));
}

static void command_triu(const mex_call *call) { return_triangle(call, STRUCTURE_UPPER); }

static void command_tril(const mex_call *call) { return_triangle(call, STRUCTURE_LOWER); }

PRIVATE const command triangle_commands[] = {
    {"triu", command_triu, 1, 2, 1, "A, [k]"},
    {"tril", command_tril, 1, 2, 1, "A, [k]"},
    {.name = NULL},
};
