#include "array/integers.h"

#include "array/casts.h"
#include "array/inspection.h"

#include <math.h>

static void require_below_largest_whole(const mex_call *call, device_array array) {
    if (!(reduced_number(call, BLASGPU_NORM_INF, array) < LARGEST_WHOLE)) leave_to_host(call);
}

void require_exact_doubles(argument arg) {
    if (!is_wide_integer(own_type(arg))) return;
    if (!is_host_scalar(arg))
        require_below_largest_whole(arg.call, on_device(arg));
    else if (fabs(read_scalar(arg).real) >= LARGEST_WHOLE)
        leave_to_host(arg.call);
}

/* A host works on 64-bit integers in more than double precision. That shows in a fraction too. */
static void require_exact_wholes(argument arg) {
    if (arg.value == NULL) return;
    if (!own_type(arg).integer && !(is_host_scalar(arg) && is_whole(read_scalar(arg).real)))
        leave_to_host(arg.call);
    require_exact_doubles(arg);
}

static device_array through_doubles(blasgpu_operator op, argument a, argument b,
                                    element_type type) {
    const mex_call *call = a.call;
    if (is_wide_integer(type)) {
        if (op == BLASGPU_DIVIDE || op == BLASGPU_POWER) leave_to_host(call);
        require_exact_wholes(a);
        require_exact_wholes(b);
    }
    const device_array doubles = map_operands(op, a, b, REAL_DOUBLE);
    doubles.block->known.has_no_negatives = op == BLASGPU_ABSOLUTE;
    if (is_wide_integer(type)) require_below_largest_whole(call, doubles);
    return converted(call, doubles, type);
}

static device_array in_integers(blasgpu_operator op, argument a, argument b, element_type type) {
    const mex_call *call = a.call;
    const device_array out = create_sized(call, expanded_size(a, b), type);
    const device_array y = converted(call, in_own_type(b), type);
    map_arrays(call, op, converted(call, in_own_type(a), type), &y, out);
    return out;
}

device_array combine_integers(blasgpu_operator op, argument a, argument b) {
    const element_type type = own_type(is_integer(a) ? a : b);
    const int are_both_integers = is_integer(a) && is_integer(b);
    if (is_complex(a) || is_complex(b) || (are_both_integers && !is_same_type(type, own_type(b))))
        leave_to_host(a.call);
    /* Octave cuts the fraction off a negative power, if both are integers. */
    if (op == BLASGPU_POWER && are_both_integers && !is_never_negative(b)) leave_to_host(a.call);

    switch (op) {
    case BLASGPU_FLOOR:
    case BLASGPU_CEIL:
    case BLASGPU_TRUNCATE:
    case BLASGPU_ROUND_AWAY: return in_own_type(a);
    case BLASGPU_SIGN: return map_operands(op, a, b, type);
    case BLASGPU_MAXIMUM:
    case BLASGPU_MINIMUM:
    case BLASGPU_MAXIMUM_NUMBER:
    case BLASGPU_MINIMUM_NUMBER:
    case BLASGPU_MATLAB_MOD:
    case BLASGPU_MATLAB_REM: return in_integers(op, a, b, type);
    case BLASGPU_ADD:
    case BLASGPU_SUBTRACT:
    case BLASGPU_MULTIPLY:
    case BLASGPU_DIVIDE:
    case BLASGPU_POWER:
    case BLASGPU_NEGATE:
    case BLASGPU_ABSOLUTE: return through_doubles(op, a, b, type);
    default: leave_to_host(a.call);
    }
}
