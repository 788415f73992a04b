#include "runtime/transfer.h"

#include <math.h>
#include <string.h>

/* Fewer elements go to the device in the time that it takes to ask how they are stored. */
enum { WORTH_ASKING = 10000 };

static int are_zero(const char *data, size_t first, size_t count, element_type type) {
    const size_t parts = type.is_complex ? 2 : 1;
    for (size_t i = first * parts; i < (first + count) * parts; ++i)
        if (type.is_single ? ((const float *)data)[i] != 0 : ((const double *)data)[i] != 0)
            return 0;
    return 1;
}

/* Of a square matrix. It stops at the first element that settles the matter. */
static structure structure_of(const char *data, size_t order, element_type type) {
    int is_upper = 1, is_lower = 1;
    for (size_t j = 0; j < order && (is_upper || is_lower); ++j) {
        is_upper = is_upper && are_zero(data, j * order + j + 1, order - j - 1, type);
        is_lower = is_lower && are_zero(data, j * order, j, type);
    }
    return is_upper ? STRUCTURE_UPPER : is_lower ? STRUCTURE_LOWER : STRUCTURE_GENERAL;
}

static device_array expand_range(argument arg, host_range given) {
    const mex_call *call = arg.call;
    const size_t count = element_count(arg);
    const device_array row = create_matrix(call, (shape){1, count}, REAL_DOUBLE);
    view out;
    view_array(&out, row);
    check_status(call, blasgpu_range(call->context, given.first, given.step, &out.core));
    fill(call, part_of(row, 0, count - 1, (shape){1, 1}), (scalar){given.last, 0});
    return row;
}

int is_stored_as(argument arg, const char *kind) {
    if (!IS_OCTAVE || arg.device != NULL || extent_of(arg, 0) < 2 || extent_of(arg, 1) < 2)
        return 0;
    return strstr(read_text(asked_about(arg, "typeinfo")), kind) != NULL;
}

static device_array expand_diagonal(argument arg) {
    const device_array matrix = create_array(arg.call, 2, extents_of(arg), argument_type(arg));
    fill(arg.call, matrix, (scalar){0, 0});
    assign(arg.call, diagonal_of(matrix), in_own_type(asked_about(arg, "diag")));
    if (matrix.extents[0] == matrix.extents[1]) matrix.block->known.structure = STRUCTURE_UPPER;
    return matrix;
}

static device_array upload(argument arg, int notes_structure) {
    const mex_call *call = arg.call;
    if (call->is_captured)
        fail_argument(arg, ID_CAPTURE,
                      "is in host memory, which a captured function cannot read; make it a "
                      "blasgpu.array first");
    host_range evenly;
    if (call->as_range != NULL && call->as_range(arg.value, &evenly) && isfinite(evenly.step))
        return expand_range(arg, evenly);
    if (element_count(arg) >= WORTH_ASKING && is_stored_as(arg, "diagonal"))
        return expand_diagonal(arg);
    const elements given = borrow_elements(arg.value);
    const element_type type = own_type(arg).integer ? own_type(arg) : type_of(given);
    const device_array array = create_array(call, rank_of(arg), extents_of(arg), type);
    overwrite(call, array, given.data);
    if (notes_structure && !type.integer && array.rank == 2 && array.extents[0] == array.extents[1])
        array.block->known.structure = structure_of(given.data, (size_t)array.extents[0], type);
    release_elements(given);
    return array;
}

void view_host_scalar(view *made, argument arg) {
    if (is_wide_integer(own_type(arg)))
        made->core = (blasgpu_view){.data = data_of(arg.value), .type = core_type(own_type(arg))};
    else
        view_number(made, read_scalar(arg));
}

device_array in_own_type(argument arg) {
    if (arg.device != NULL) return *arg.device;
    if (element_count(arg) > 1) return upload(arg, 0);
    /* A kernel's argument can carry one number, and then nothing waits. */
    const device_array array = create_array(arg.call, rank_of(arg), extents_of(arg), own_type(arg));
    if (is_empty(array)) return array;
    view number;
    view_host_scalar(&number, arg);
    map(arg.call, BLASGPU_COPY, &number, NULL, array);
    return array;
}

device_array on_device(argument arg) {
    const device_array array = in_own_type(arg);
    return array.type.integer ? copy_as(arg.call, array, REAL_DOUBLE) : array;
}

device_array on_device_to_stay(argument arg) {
    return arg.device == NULL && element_count(arg) > 1 ? upload(arg, 1) : in_own_type(arg);
}

device_array result_on_device(const mex_call *call, const mxArray *value) {
    return on_device((argument){.call = call, .name = "the result", .value = value});
}

const double *read_doubles(argument arg) {
    if (arg.device != NULL) return fetch(arg.call, *arg.device, REAL_DOUBLE);
    const size_t count = element_count(arg);
    const elements given = borrow_floats(arg.value);
    if (count == 0 || given.type == BLASGPU_TYPE_F64) return (const double *)given.data;
    double *values = mxMalloc(count * sizeof *values);
    convert(values, REAL_DOUBLE, given.data, type_of(given), count);
    return values;
}

mxArray *on_host(const mex_call *call, device_array array) {
    const result values = create_result(call, array.rank, array.extents, array.type);
    download(call, values.data, array);
    return finish_result(values);
}
