/* A(i, j) and A(i, j) = B of blasgpu.array, where each subscript is a range. Both copy, and
 * the second may grow the array. */
#include "array/arithmetic.h"

#include <limits.h>
#include <string.h>

typedef struct range {
    size_t first; /* from 0 */
    int64_t step;
    size_t count;
} range;

/* Up to here, a double holds every whole number. */
static const size_t largest_index = (size_t)1 << 53;

static const char not_a_range[] =
    "a blasgpu.array takes only ':', numbers and ranges as subscripts; gather it for others";

static int is_colon(argument arg) {
    return mxIsChar(arg.value) && strcmp(read_text(arg), ":") == 0;
}

static double *read_indices(argument arg, size_t count) {
    double *indices = mxMalloc(count * sizeof *indices);
    if (count == 1) {
        indices[0] = read_scalar(arg).real;
        return indices;
    }
    const elements given = borrow_floats(arg.value);
    convert(indices, REAL_DOUBLE, given.data, type_of(given), count);
    release_elements(given);
    return indices;
}

static range read_numbers(argument arg, size_t extent) {
    const mex_call *call = arg.call;
    const int is_number = arg.device == NULL ? mxIsNumeric(arg.value) : is_scalar(arg);
    if (!is_number || is_complex(arg)) fail(call, ID_NOT_SUPPORTED, "%s", not_a_range);
    const size_t count = vector_length(arg, read_matrix(arg));
    if (count == 0) return (range){0, 1, 0};

    const double *indices = read_indices(arg, count);
    const double step = count > 1 ? indices[1] - indices[0] : 1;
    for (size_t i = 0; i < count; ++i) {
        const double index = indices[i];
        if (!(index >= 1 && index <= (double)extent) || index != (double)(int64_t)index)
            fail(call, ID_VALUE, "the index %.15g is not a whole number from 1 to %zu", index,
                 extent);
        if (step == 0 || index != indices[0] + (double)i * step)
            fail(call, ID_NOT_SUPPORTED, "%s", not_a_range);
    }
    return (range){(size_t)indices[0] - 1, (int64_t)step, count};
}

static range read_range(argument arg, size_t extent) {
    return is_colon(arg) ? (range){0, 1, extent} : read_numbers(arg, extent);
}

static device_array selection(device_array matrix, range rows, range columns) {
    device_array part =
        part_of(matrix, rows.first, columns.first, (shape){rows.count, columns.count});
    part.row_step *= rows.step;
    part.column_step *= columns.step;
    return part;
}

/* With one subscript, a vector keeps its direction. Anything else takes the subscript's. */
static device_array linear_selection(device_array array, argument subscript) {
    const shape size = shape_of(array);
    const range chosen = read_range(subscript, count_of(size));
    const device_array all = reshaped(subscript.call, array, (shape){count_of(size), 1});
    const device_array column = selection(all, chosen, (range){0, 1, 1});
    if (is_colon(subscript)) return column;
    const shape given = read_matrix(subscript);
    if (given.rows + given.columns == 0) return part_of(all, 0, 0, given);
    const int is_vector = array.rank == 2 && (size.rows == 1) != (size.columns == 1);
    return (is_vector ? size : given).rows == 1 ? transposed(column) : column;
}

/* The subscripts are the inputs from `position` on. */
static int has_one_subscript(const mex_call *call, int position) {
    const int count = call->input_count - position + 1;
    if (count != 1 && count != 2)
        fail(call, ID_NOT_SUPPORTED, "a blasgpu.array takes one or two subscripts");
    return count == 1;
}

static device_array subscripted(const mex_call *call, device_array array) {
    const argument i = argument_at(call, 2, "i"), j = argument_at(call, 3, "j");
    if (has_one_subscript(call, 2)) return linear_selection(array, i);
    const shape size = shape_of(array);
    const range rows = read_range(i, size.rows);
    return selection(array, rows, read_range(j, size.columns));
}

static void command_subsref(const mex_call *call) {
    const device_array array = on_device(operand_at(call, 1, "A"));
    return_array(call, copy_as(call, subscripted(call, array), array.type));
}

/* As in MATLAB, a row may fill a column, and with one subscript only the counts must agree. */
static device_array fitted(argument values, device_array part, int is_linear) {
    if (is_scalar(values)) return on_device(values);
    const shape wanted = shape_of(part), given = read_matrix(values);
    if (given.rows == wanted.rows && given.columns == wanted.columns) return on_device(values);
    const int are_vectors =
        (given.rows == 1 || given.columns == 1) && (wanted.rows == 1 || wanted.columns == 1);
    if (count_of(given) != count_of(wanted) || !(is_linear || are_vectors))
        fail(values.call, ID_SHAPE, "the left side is %zu x %zu, but the right side is %s",
             wanted.rows, wanted.columns, size_of(values));
    return reshaped(values.call, on_device(values), wanted);
}

/* What an assignment writes, in an array that has grown to `size`. */
typedef struct target {
    shape size;
    range rows; /* with one subscript, of all the elements as a column */
    range columns;
} target;

/* The least extent, from the given one up, that holds the range. */
static size_t extent_with(size_t extent, range chosen) {
    if (chosen.count == 0) return extent;
    const size_t last =
        chosen.first + (chosen.step > 0 ? (chosen.count - 1) * (size_t)chosen.step : 0);
    return last < extent ? extent : last + 1;
}

/* Only a vector can grow this way, and one with no direction yet becomes a row. */
static target linear_target(device_array array, argument i) {
    const shape size = shape_of(array);
    const size_t count = count_of(size);
    const int can_grow = array.rank == 2 && (size.rows <= 1 || size.columns == 1);
    const range chosen =
        is_colon(i) ? (range){0, 1, count} : read_numbers(i, can_grow ? largest_index : count);
    const size_t length = extent_with(count, chosen);
    const shape grown = size.rows <= 1 ? (shape){1, length} : (shape){length, 1};
    return (target){length == count ? size : grown, chosen, {0, 1, 1}};
}

static target matrix_target(device_array array, argument i, argument j, argument values) {
    const shape size = shape_of(array), most = {largest_index, largest_index};
    const shape limit = array.rank == 2 ? most : size;
    const int all_rows = is_colon(i), all_columns = is_colon(j);
    range rows = all_rows ? (range){0, 1, size.rows} : read_numbers(i, limit.rows);
    range columns = all_columns ? (range){0, 1, size.columns} : read_numbers(j, limit.columns);
    /* In a 0 x 0 array, a colon takes its extent from the values. */
    if (array.rank == 2 && size.rows + size.columns == 0) {
        const shape given = read_matrix(values);
        if (all_rows)
            rows.count = columns.count == 1 && given.rows == 1 ? given.columns : given.rows;
        if (all_columns)
            columns.count =
                !all_rows && rows.count == 1 && given.columns == 1 ? given.rows : given.columns;
    }
    return (target){
        {extent_with(size.rows, rows), extent_with(size.columns, columns)}, rows, columns};
}

static device_array padded_copy(const mex_call *call, device_array array, shape size,
                                element_type type) {
    const shape old = shape_of(array);
    if (size.rows == old.rows && size.columns == old.columns) return copy_as(call, array, type);
    const device_array grown = create_matrix(call, size, type);
    fill(call, grown, (scalar){0, 0});
    if (count_of(old) > 0) assign(call, part_of(grown, 0, 0, old), array);
    return grown;
}

static void command_subsasgn(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, 2, "B");
    const argument i = argument_at(call, 3, "i"), j = argument_at(call, 4, "j");
    const int is_linear = has_one_subscript(call, 3);
    const device_array array = on_device(a);
    const target where = is_linear ? linear_target(array, i) : matrix_target(array, i, j, b);
    const device_array changed = padded_copy(call, array, where.size, common_type(a, b));
    const device_array part = selection(changed, where.rows, where.columns);
    if (b.device == NULL && is_scalar(b))
        fill(call, part, read_scalar(b));
    else
        assign(call, part, fitted(b, part, is_linear));
    return_array(call, changed);
}

PRIVATE const command indexing_commands[] = {
    {"subsref", command_subsref, 1, INT_MAX, 1, "A, i, [j]"},
    {"subsasgn", command_subsasgn, 2, INT_MAX, 1, "A, B, i, [j]"},
    {.name = NULL},
};
