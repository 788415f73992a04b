#include "array/logic.h"

#include "array/inspection.h"
#include "array/integers.h"

#include <math.h>

/* Rounding an integer to a double cannot move it across such a number. */
static int is_small_number(argument arg) {
    return is_host_scalar(arg) && fabs(read_scalar(arg).real) < LARGEST_WHOLE;
}

static device_array compare(blasgpu_operator op, argument a, argument b) {
    const int has_integer = is_integer(a) || is_integer(b);
    if (has_integer && (is_complex(a) || is_complex(b))) leave_to_host(a.call);
    if (b.value != NULL && has_integer && !is_same_type(own_type(a), own_type(b)) &&
        !is_small_number(a) && !is_small_number(b)) {
        require_exact_doubles(a);
        require_exact_doubles(b);
    }
    return map_in_precision(op, a, b, !has_integer && common_type(a, b).is_single, LOGICAL_TYPE);
}

/* NaN is neither true nor false, so the host raises an error. A capture takes it for true. */
static device_array connect(blasgpu_operator op, argument a, argument b) {
    if (!a.call->is_captured && (has_nan(a) || (b.value != NULL && has_nan(b))))
        leave_to_host(a.call);
    if (is_integer(a) && is_integer(b) && !is_same_type(own_type(a), own_type(b)))
        leave_to_host(a.call);
    /* Only xor looks at each operand in its own precision. */
    const int in_single = op != BLASGPU_LOGICAL_XOR && common_type(a, b).is_single;
    return map_in_precision(op, a, b, in_single, LOGICAL_TYPE);
}

device_array test_operands(blasgpu_operator op, argument a, argument b) {
    switch (op) {
    case BLASGPU_LOGICAL_AND:
    case BLASGPU_LOGICAL_OR:
    case BLASGPU_LOGICAL_XOR:
    case BLASGPU_LOGICAL_NOT: return connect(op, a, b);
    default: return compare(op, a, b);
    }
}

static void command_merge(const mex_call *call) {
    const argument mask = array_at(call, 1, "mask");
    const argument a = operand_at(call, 2, "A"), b = operand_at(call, 3, "B");
    if (!is_logical(mask) || is_scalar(mask) || is_logical(a) || is_logical(b) ||
        is_single(a) != is_single(b))
        leave_to_host(call);
    size_of_pair(mask, a);
    const element_type type = common_type(a, b);
    const device_array out = create_sized(call, size_of_pair(mask, b), type);
    view truths, x, y;
    view_array(&truths, in_own_type(mask));
    view_operand(&x, a, type.is_single);
    view_operand(&y, b, type.is_single);
    select_into(call, &truths, &x, &y, window_of(out));
    return_array(call, out);
}

PRIVATE const command logic_commands[] = {
    {"merge", command_merge, 3, 3, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
