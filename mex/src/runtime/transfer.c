#include "runtime/transfer.h"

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

static device_array upload(argument arg, int notes_structure) {
    const mex_call *call = arg.call;
    if (call->is_captured)
        fail_argument(arg, ID_CAPTURE,
                      "is in host memory, which a captured function cannot read; make it a "
                      "blasgpu.array first");
    const elements given = borrow_floats(arg.value);
    const device_array array = create_array(call, rank_of(arg), extents_of(arg), type_of(given));
    overwrite(call, array, given.data);
    if (notes_structure && array.rank == 2 && array.extents[0] == array.extents[1])
        array.block->structure = structure_of(given.data, (size_t)array.extents[0], array.type);
    release_elements(given);
    return array;
}

device_array on_device(argument arg) {
    if (arg.device != NULL) return *arg.device;
    const size_t count = mxGetNumberOfElements(arg.value);
    if (count > 1) return upload(arg, 0);
    /* A kernel's argument can carry one number, and then nothing waits. */
    const device_array array =
        create_array(arg.call, rank_of(arg), extents_of(arg), argument_type(arg));
    if (count == 1) fill(arg.call, array, read_scalar(arg));
    return array;
}

device_array on_device_to_stay(argument arg) {
    return arg.device == NULL && mxGetNumberOfElements(arg.value) > 1 ? upload(arg, 1)
                                                                      : on_device(arg);
}

device_array result_on_device(const mex_call *call, const mxArray *value) {
    return on_device((argument){.call = call, .name = "the result", .value = value});
}

mxArray *on_host(const mex_call *call, device_array array) {
    const result values = create_result(call, array.rank, array.extents, array.type);
    download(call, values.data, array);
    return finish_result(values);
}
