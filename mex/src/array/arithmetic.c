#include "array/arithmetic.h"

argument operand_at(const mex_call *call, int position, const char *name) {
    const argument arg = argument_at(call, position, name);
    read_pages(arg);
    /* MATLAB would round the result to that integer class. */
    if (arg.device == NULL && !is_float(arg.value) && !mxIsLogical(arg.value))
        fail_argument(arg, ID_TYPE, "must be single or double, but its class is %s",
                      mxGetClassName(arg.value));
    return arg;
}

element_type common_type(argument a, argument b) {
    return float_type(is_single(a) || is_single(b), is_complex(a) || is_complex(b));
}

size_t common_rank(argument a, argument b) {
    return rank_of(a) > rank_of(b) ? rank_of(a) : rank_of(b);
}

mwSize *expanded_pages(argument a, argument b, shape page) {
    const size_t rank = common_rank(a, b);
    mwSize *extents = mxMalloc(rank * sizeof *extents);
    extents[0] = (mwSize)page.rows;
    extents[1] = (mwSize)page.columns;
    for (size_t i = 2; i < rank; ++i) {
        const size_t in_a = extent_of(a, i), in_b = extent_of(b, i);
        if (in_a != in_b && in_a != 1 && in_b != 1)
            fail_argument(b, ID_SHAPE,
                          "does not fit %s in dimension %zu, where the sizes must agree or one "
                          "must be 1: %s is %s and %s is %s",
                          a.name, i + 1, a.name, size_of(a), b.name, size_of(b));
        extents[i] = (mwSize)(in_a == 1 ? in_b : in_a);
    }
    return extents;
}

static void view_operand(view *made, argument arg) {
    if (arg.device == NULL && is_scalar(arg))
        view_number(made, read_scalar(arg));
    else
        view_array(made, on_device(arg));
}

/* Each is a device array by now, or a number, so neither has too many dimensions. */
static device_array create_expanded(argument a, argument b, element_type type) {
    const size_t rank = common_rank(a, b);
    mwSize extents[MAX_RANK];
    for (size_t i = 0; i < rank; ++i) {
        const size_t in_a = extent_of(a, i), in_b = extent_of(b, i);
        if (in_a != in_b && in_a != 1 && in_b != 1)
            fail_argument(b, ID_SHAPE, "does not fit %s: %s is %s and %s is %s", a.name, a.name,
                          size_of(a), b.name, size_of(b));
        extents[i] = (mwSize)(in_a == 1 ? in_b : in_a);
    }
    return create_array(a.call, rank, extents, type);
}

static device_array combine_as(blasgpu_operator op, argument a, argument b, element_type type) {
    view x, y;
    view_operand(&x, a);
    view_operand(&y, b);
    const device_array out = create_expanded(a, b, type);
    map(a.call, op, &x, &y, out);
    return out;
}

device_array combine(blasgpu_operator op, argument a, argument b) {
    return combine_as(op, a, b, common_type(a, b));
}

static device_array apply(const mex_call *call, blasgpu_operator op, device_array array,
                          element_type type) {
    const device_array out = create_like(call, array, type);
    map_arrays(call, op, array, NULL, out);
    return out;
}

void command_operator(const mex_call *call, blasgpu_operator op, operator_types types) {
    const int is_binary = call->input_count == 2;
    const argument a = operand_at(call, 1, "A"), b = is_binary ? operand_at(call, 2, "B") : a;
    if (types == TYPES_REAL) {
        require_real(a);
        require_real(b);
    }
    element_type type = common_type(a, b);
    if (types == TYPES_GIVES_REAL) type.is_complex = 0;
    return_array(call,
                 is_binary ? combine_as(op, a, b, type) : apply(call, op, on_device(a), type));
}

static void command_ldivide(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, 2, "B");
    return_array(call, combine(BLASGPU_DIVIDE, b, a));
}

/* Part 0 is the real one. */
static device_array copy_part(const mex_call *call, device_array array, size_t part) {
    const blasgpu_operator op = part == 1 && array.is_conjugated ? BLASGPU_NEGATE : BLASGPU_COPY;
    array.type.is_complex = array.is_conjugated = 0;
    array.data += part * element_size(array.type);
    array.row_step *= 2;
    array.column_step *= 2;
    return apply(call, op, array, array.type);
}

static void command_real(const mex_call *call) {
    const device_array array = on_device(operand_at(call, 1, "A"));
    return_array(call, array.type.is_complex ? copy_part(call, array, 0) : array);
}

static void command_imag(const mex_call *call) {
    const device_array array = on_device(operand_at(call, 1, "A"));
    if (array.type.is_complex) {
        return_array(call, copy_part(call, array, 1));
        return;
    }
    const device_array zeros = create_like(call, array, array.type);
    fill(call, zeros, (scalar){0, 0});
    return_array(call, zeros);
}

static void return_in_precision(const mex_call *call, int as_single) {
    const device_array array = on_device(operand_at(call, 1, "A"));
    const element_type type = float_type(as_single, array.type.is_complex);
    return_array(call, is_same_type(array.type, type) ? array : copy_as(call, array, type));
}

static void command_single(const mex_call *call) { return_in_precision(call, 1); }

static void command_double(const mex_call *call) { return_in_precision(call, 0); }

PRIVATE const command arithmetic_commands[] = {
    {"ldivide", command_ldivide, 2, 2, 1, "A, B"}, {"real", command_real, 1, 1, 1, "A"},
    {"imag", command_imag, 1, 1, 1, "A"},          {"single", command_single, 1, 1, 1, "A"},
    {"double", command_double, 1, 1, 1, "A"},      {.name = NULL},
};
