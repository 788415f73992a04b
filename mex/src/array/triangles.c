#include "array/triangles.h"

#include "array/inspection.h"
#include "array/operands.h"

static void triangle_into(const mex_call *call, device_array to, device_array from, structure side,
                          int64_t diagonal) {
    view x, out;
    view_device_page(&x, &from);
    view_device_page(&out, &to);
    const blasgpu_uplo uplo = side == STRUCTURE_UPPER ? BLASGPU_UPPER : BLASGPU_LOWER;
    check_status(call, blasgpu_triangle(call->context, uplo, diagonal, &x.core, &out.core));
}

void keep_triangle(const mex_call *call, device_array matrix, structure side, int64_t diagonal) {
    triangle_into(call, matrix, matrix, side, diagonal);
}

void note_triangle(device_array matrix, structure side) {
    if (matrix.extents[0] == matrix.extents[1]) matrix.block->known.structure = side;
}

device_array copy_triangle(const mex_call *call, device_array matrix, structure side,
                           int64_t diagonal) {
    const device_array copy = create_like(call, matrix, matrix.type);
    triangle_into(call, copy, matrix, side, diagonal);
    if (side == STRUCTURE_UPPER ? diagonal >= 0 : diagonal <= 0) note_triangle(copy, side);
    return copy;
}

/* The diagonal must begin within the matrix, or just beyond it. */
static device_array diagonal_at(device_array matrix, int64_t diagonal) {
    const shape size = shape_of(matrix);
    const size_t row = diagonal < 0 ? (size_t)-diagonal : 0,
                 column = diagonal > 0 ? (size_t)diagonal : 0;
    return diagonal_of(
        part_of(matrix, row, column, (shape){size.rows - row, size.columns - column}));
}

device_array diagonal_matrix(const mex_call *call, device_array vector, int64_t diagonal) {
    const size_t order = elements_in(vector) + (size_t)(diagonal < 0 ? -diagonal : diagonal);
    const device_array matrix = create_matrix(call, (shape){order, order}, vector.type);
    fill(call, matrix, (scalar){0, 0});
    assign(call, diagonal_at(matrix, diagonal), as_column(call, vector));
    return matrix;
}

static device_array first_matrix(const mex_call *call) {
    const argument a = argument_at(call, 1, "A");
    read_matrix(a);
    return in_own_type(a);
}

static int64_t read_diagonal(const mex_call *call) {
    return call->input_count == 1 ? 0 : read_integer(argument_at(call, 2, "k"));
}

static void command_triu(const mex_call *call) {
    return_array(call,
                 copy_triangle(call, first_matrix(call), STRUCTURE_UPPER, read_diagonal(call)));
}

static void command_tril(const mex_call *call) {
    return_array(call,
                 copy_triangle(call, first_matrix(call), STRUCTURE_LOWER, read_diagonal(call)));
}

static void command_diag(const mex_call *call) {
    const device_array given = first_matrix(call);
    const int64_t diagonal = read_diagonal(call);
    const shape size = shape_of(given);
    if (is_vector(given)) {
        return_array(call, diagonal_matrix(call, given, diagonal));
        return;
    }
    if (is_empty(given) || diagonal <= -(int64_t)size.rows || diagonal >= (int64_t)size.columns)
        leave_to_host(call);
    const device_array column = copy_as(call, diagonal_at(given, diagonal), given.type);
    inherit_facts(column, given);
    return_array(call, column);
}

PRIVATE const command triangle_commands[] = {
    {"triu", command_triu, 1, 2, 1, AS_ON_THE_HOST},
    {"tril", command_tril, 1, 2, 1, AS_ON_THE_HOST},
    {"diag", command_diag, 1, 2, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
