#include "runtime/device_array.h"

#include <string.h>

void check_rank(const mex_call *call, size_t rank, const mwSize *extents) {
    if (rank > MAX_RANK)
        fail(call, ID_SHAPE, "a blasgpu.array has at most %d dimensions, so it cannot be %s",
             MAX_RANK, size_text(rank, extents));
}

void set_extents(const mex_call *call, device_array *array, size_t rank, const mwSize *extents) {
    while (rank > 2 && extents[rank - 1] == 1) --rank;
    check_rank(call, rank, extents);
    array->rank = rank;
    memcpy(array->extents, extents, rank * sizeof *extents);
    array->row_step = 1;
    array->column_step = extents[0] > 0 ? (int64_t)extents[0] : 1;
}

device_array array_over(const mex_call *call, const void *data, size_t rank, const mwSize *extents,
                        element_type type) {
    device_array array = {.block = create_block(call->context), .data = (char *)data, .type = type};
    if (array.block == NULL) fail_out_of_memory(call);
    array.block->place = call->place;
    set_extents(call, &array, rank, extents);
    return array;
}

device_array create_array(const mex_call *call, size_t rank, const mwSize *extents,
                          element_type type) {
    device_array array = array_over(call, NULL, rank, extents, type);
    block *made = array.block;
    const size_t bytes = result_bytes(call, array.rank, extents, type);
    /* Even an empty array gets an address, which tells its place. */
    check_status(call, blasgpu_malloc_async(call->context, &made->memory,
                                            bytes > 0 ? bytes : element_size(type), call->place));
    if (made->place == BLASGPU_DEFAULT_PLACE)
        check_status(call, blasgpu_pointer_device(made->memory, &made->place));
    array.data = made->memory;
    return array;
}

device_array create_matrix(const mex_call *call, shape size, element_type type) {
    const mwSize extents[] = {(mwSize)size.rows, (mwSize)size.columns};
    return create_array(call, 2, extents, type);
}

device_array create_like(const mex_call *call, device_array model, element_type type) {
    return create_array(call, model.rank, model.extents, type);
}

shape shape_of(device_array array) {
    shape size = {(size_t)array.extents[0], 1};
    for (size_t i = 1; i < array.rank; ++i) size.columns *= (size_t)array.extents[i];
    return size;
}

int has_same_size(device_array one, device_array other) {
    return one.rank == other.rank &&
           memcmp(one.extents, other.extents, one.rank * sizeof *one.extents) == 0;
}

int is_dense(device_array array) {
    const shape size = shape_of(array);
    return count_of(size) == 0 || ((size.rows == 1 || array.row_step == 1) &&
                                   (size.columns == 1 || array.column_step == (int64_t)size.rows));
}

size_t page_step_of(device_array array) {
    /* The second is the larger if the pages are transposed. */
    const size_t by_columns = (size_t)array.extents[1] * (size_t)array.column_step;
    const size_t by_rows = (size_t)array.extents[0] * (size_t)array.row_step;
    return by_columns > by_rows ? by_columns : by_rows;
}

device_array transposed(device_array matrix) {
    device_array turned = matrix;
    turned.extents[0] = matrix.extents[1];
    turned.extents[1] = matrix.extents[0];
    turned.row_step = matrix.column_step;
    turned.column_step = matrix.row_step;
    return turned;
}

device_array conjugated(device_array array) {
    array.is_conjugated = array.type.is_complex && !array.is_conjugated;
    return array;
}

device_array part_of(device_array matrix, size_t row, size_t column, shape size) {
    const int64_t offset = (int64_t)row * matrix.row_step + (int64_t)column * matrix.column_step;
    if (count_of(size) > 0) matrix.data += offset * (int64_t)element_size(matrix.type);
    matrix.rank = 2;
    matrix.extents[0] = (mwSize)size.rows;
    matrix.extents[1] = (mwSize)size.columns;
    return matrix;
}

device_array diagonal_of(device_array matrix) {
    const shape size = shape_of(matrix);
    device_array diagonal = part_of(matrix, 0, 0, (shape){least(size.rows, size.columns), 1});
    diagonal.row_step += matrix.column_step;
    return diagonal;
}

device_array page_of(device_array pages, size_t index, size_t count) {
    const shape size = {shape_of(pages).rows, shape_of(pages).columns / count};
    return part_of(pages, 0, index * size.columns, size);
}
