/* A * B, dot and norm of blasgpu.array. */
#include "array/arithmetic.h"
#include "array/factors.h"
#include "runtime/flags.h"

static void command_mtimes(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, 2, "B");
    if (is_scalar(a) || is_scalar(b)) {
        return_array(call, combine(BLASGPU_MULTIPLY, a, b));
        return;
    }
    const factor left = make_factor(a, read_matrix(a), BLASGPU_NO_TRANS);
    const factor right = make_factor(b, read_matrix(b), BLASGPU_NO_TRANS);
    const shape size = product_shape(left, right, "");
    const mwSize extents[] = {(mwSize)size.rows, (mwSize)size.columns};
    multiplication work;
    start_product(&work, call, 2, extents, common_type(a, b));
    view_factors(&work, left, right);
    finish_product(&work, NULL);
}

static void command_dot(const mex_call *call) {
    const argument x = operand_at(call, 1, "x"), y = operand_at(call, 2, "y");
    const size_t length = vector_length(x, read_matrix(x));
    if (vector_length(y, read_matrix(y)) != length)
        fail_argument(y, ID_SHAPE, "must have %zu elements to fit x, but it is %s", length,
                      size_of(y));
    const shape column = {length, 1};
    const device_array left = reshaped(call, conjugated(on_device(x)), column);
    const device_array right = reshaped(call, on_device(y), column);
    return_array(call, reduce(call, BLASGPU_SUM_OF_PRODUCTS, left, &right, (shape){1, 1},
                              common_type(x, y)));
}

static void check_kind_of_norm(argument x, argument kind) {
    const shape size = read_matrix(x);
    const int is_word = kind.value != NULL && is_text(kind);
    if (is_word && abbreviates(with_string_as_char(kind), "fro")) return;
    if (is_word || (kind.value != NULL && read_scalar(kind).real != 2))
        fail_argument(kind, ID_NOT_SUPPORTED, "must be 2 or 'fro'; gather x for other norms");
    if (size.rows > 1 && size.columns > 1)
        fail_argument(x, ID_NOT_SUPPORTED,
                      "is a matrix, whose 2-norm needs an SVD; use norm(x, 'fro'), or gather x");
}

static void command_norm(const mex_call *call) {
    const argument arg = operand_at(call, 1, "x");
    check_kind_of_norm(arg, argument_at(call, 2, "p"));
    const element_type type = {.is_single = is_single(arg)};
    return_array(call, reduce(call, BLASGPU_NORM_2, on_device(arg), NULL, (shape){1, 1}, type));
}

PRIVATE const command product_commands[] = {
    {"mtimes", command_mtimes, 2, 2, 1, "A, B"},
    {"dot", command_dot, 2, 2, 1, "x, y"},
    {"norm", command_norm, 1, 2, 1, "x, [p]"},
    {.name = NULL},
};
