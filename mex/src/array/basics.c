/* Making a blasgpu.array, asking about it, and bringing it back. */
#include "array/arithmetic.h"
#include "runtime/flags.h"

#include <limits.h>
#include <string.h>

static device_array first_array(const mex_call *call) {
    const argument arg = argument_at(call, 1, "A");
    read_pages(arg);
    return on_device_to_stay(arg);
}

static device_array first_matrix(const mex_call *call) {
    read_matrix(argument_at(call, 1, "A"));
    return first_array(call);
}

static void command_array(const mex_call *call) {
    const device_array array = call->input_count == 0
                                   ? create_matrix(call, (shape){0, 0}, REAL_DOUBLE)
                                   : first_array(call);
    call->outputs[0] = handle_for(call, array);
}

static void command_gather(const mex_call *call) {
    call->outputs[0] = on_host(call, first_array(call));
}

static void command_transpose(const mex_call *call) {
    return_array(call, transposed(first_matrix(call)));
}

static void command_ctranspose(const mex_call *call) {
    return_array(call, conjugated(transposed(first_matrix(call))));
}

static void command_conj(const mex_call *call) {
    return_array(call, conjugated(first_array(call)));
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
    call->outputs[0] = mxCreateString(first_array(call).type.is_single ? "single" : "double");
}

/* Reads a final class name, or 'like' and an array, and takes them off `count`. */
static element_type read_type_of_zeros(const mex_call *call, int *count) {
    if (*count >= 2 && is_text(argument_at(call, *count - 1, "option"))) {
        const argument option = with_string_as_char(argument_at(call, *count - 1, "option"));
        if (!abbreviates(option, "like"))
            fail_argument(option, ID_VALUE, "must be 'like', but it is '%.40s'", read_text(option));
        *count -= 2;
        return argument_type(operand_at(call, *count + 2, "prototype"));
    }
    if (*count == 0 || !is_text(argument_at(call, *count, "class"))) return REAL_DOUBLE;
    const argument class_name = with_string_as_char(argument_at(call, (*count)--, "class"));
    const char *name = read_text(class_name);
    if (strcmp(name, "single") != 0 && strcmp(name, "double") != 0)
        fail_argument(class_name, ID_TYPE, "must be 'single' or 'double', but it is '%.40s'", name);
    return (element_type){.is_single = name[0] == 's'};
}

/* array.m has spread a vector of sizes over the arguments. */
static void command_zeros(const mex_call *call) {
    int count = call->input_count;
    const element_type type = read_type_of_zeros(call, &count);
    const size_t rank = count > 2 ? (size_t)count : 2;
    mwSize *extents = mxMalloc(rank * sizeof *extents);
    extents[0] = 1;
    for (int i = 0; i < count; ++i) {
        const int64_t extent = read_integer(argument_at(call, i + 1, "size"));
        extents[i] = extent > 0 ? (mwSize)extent : 0;
    }
    if (count < 2) extents[1] = extents[0];
    const device_array zeros = create_array(call, rank, extents, type);
    fill(call, zeros, (scalar){0, 0});
    return_array(call, zeros);
}

PRIVATE const command basic_commands[] = {
    {"blasgpu.array", command_array, 0, 1, 1, "A"},
    {"blasgpu.array.zeros", command_zeros, 0, INT_MAX, 1, "m, n, [class]"},
    {"gather", command_gather, 1, 1, 1, "A"},
    {"transpose", command_transpose, 1, 1, 1, "A"},
    {"ctranspose", command_ctranspose, 1, 1, 1, "A"},
    {"conj", command_conj, 1, 1, 1, "A"},
    {"size", command_size, 1, 1, 1, "A"},
    {"isreal", command_isreal, 1, 1, 1, "A"},
    {"underlyingType", command_underlying_type, 1, 1, 1, "A"},
    {.name = NULL},
};
