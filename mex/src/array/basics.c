/* Making a blasgpu.array, asking about it, and bringing it back. */
#include "array/operands.h"
#include "runtime/classes.h"

static device_array first_array(const mex_call *call) {
    const argument arg = argument_at(call, 1, "A");
    read_pages(arg);
    return on_device_to_stay(arg);
}

static device_array first_matrix(const mex_call *call) {
    read_matrix(argument_at(call, 1, "A"));
    return first_array(call);
}

static device_array first_or_blank(const mex_call *call) {
    return call->input_count == 0 ? create_matrix(call, (shape){0, 0}, REAL_DOUBLE)
                                  : first_array(call);
}

static void command_array(const mex_call *call) {
    const device_array array = first_or_blank(call);
    call->outputs[0] =
        handle_for(call, array.type.integer ? copy_as(call, array, REAL_DOUBLE) : array);
}

static void command_gpu_array(const mex_call *call) { return_array(call, first_or_blank(call)); }

static void command_gather(const mex_call *call) {
    call->outputs[0] = on_host(call, first_array(call));
}

static void command_transpose(const mex_call *call) {
    return_array(call, transposed(first_matrix(call)));
}

static void command_ctranspose(const mex_call *call) {
    return_array(call, conjugated(transposed(first_matrix(call))));
}

static void command_size(const mex_call *call) {
    const device_array array = first_array(call);
    call->outputs[0] = mxCreateDoubleMatrix(1, (mwSize)array.rank, mxREAL);
    double *extents = data_of(call->outputs[0]);
    for (size_t i = 0; i < array.rank; ++i) extents[i] = (double)array.extents[i];
}

static void command_isreal(const mex_call *call) {
    call->outputs[0] = mxCreateLogicalScalar(!first_array(call).type.is_complex);
}

static void command_underlying_type(const mex_call *call) {
    call->outputs[0] = mxCreateString(class_name_of(first_array(call).type));
}

PRIVATE const command basic_commands[] = {
    {"blasgpu.array", command_array, 0, 1, 1, "A"},
    {"gpuArray", command_gpu_array, 0, 1, 1, "A"},
    {"gather", command_gather, 1, 1, 1, "A"},
    {"transpose", command_transpose, 1, 1, 1, AS_ON_THE_HOST},
    {"ctranspose", command_ctranspose, 1, 1, 1, AS_ON_THE_HOST},
    {"size", command_size, 1, 1, 1, "A"},
    {"isreal", command_isreal, 1, 1, 1, "A"},
    {"underlyingType", command_underlying_type, 1, 1, 1, "A"},
    {.name = NULL},
};
