#include "array/domains.h"

#include "array/casts.h"
#include "array/inspection.h"

#include <math.h>

/* What a complex function makes of Inf and NaN differs among hosts. */
static element_type complex_if_below(argument a, double bound, element_type type) {
    const mex_call *call = a.call;
    if (type.is_complex || call->is_captured) return type;
    const device_array x = in_own_type(a);
    type.is_complex = has_values_below(call, x, bound);
    if (type.is_complex && !isfinite(reduced_number(call, BLASGPU_NORM_INF, x)))
        leave_to_host(call);
    return type;
}

/* Each host has its own choice of a side of the branch cut. */
static element_type real_if_within(argument a, double lowest, double highest) {
    const mex_call *call = a.call;
    if (!is_complex(a) && !call->is_captured && element_count(a) > 0) {
        const device_array x = in_own_type(a);
        if (reduced_number(call, BLASGPU_SMALLEST_NUMBER, x) < lowest) leave_to_host(call);
        if (isfinite(highest) && reduced_number(call, BLASGPU_LARGEST_NUMBER, x) > highest)
            leave_to_host(call);
    }
    return argument_type(a);
}

element_type type_for_domain(blasgpu_operator op, argument a) {
    switch (op) {
    case BLASGPU_SQUARE_ROOT:
    case BLASGPU_LOG:
    case BLASGPU_LOG2:
    case BLASGPU_LOG10: return complex_if_below(a, 0, argument_type(a));
    case BLASGPU_LOG1P: return complex_if_below(a, -1, argument_type(a));
    case BLASGPU_ASIN:
    case BLASGPU_ACOS:
    case BLASGPU_ATANH: return real_if_within(a, -1, 1);
    case BLASGPU_ACOSH: return real_if_within(a, 1, INFINITY);
    default: return argument_type(a);
    }
}

static device_array reciprocal_of(argument a, element_type type) {
    const device_array out = create_sized(a.call, argument_dimensions(a), type);
    view one, x;
    view_number(&one, (scalar){1, 0});
    view_operand(&x, a, type.is_single);
    map(a.call, BLASGPU_DIVIDE, &one, &x, out);
    return out;
}

static device_array raise_to_number(argument a, argument b, element_type type) {
    const double given = read_scalar(b).real, exponent = type.is_single ? (float)given : given;
    if (exponent == 1) return converted(a.call, in_own_type(a), type);
    if (exponent == -1) return reciprocal_of(a, type);
    if (!is_whole(exponent)) type = complex_if_below(a, 0, type);
    if (type.is_complex && !isfinite(exponent)) leave_to_host(a.call);

    const device_array out = exponent == 2 ? map_operands(BLASGPU_MULTIPLY, a, a, type)
                             : exponent == 0.5
                                 ? map_operands(BLASGPU_SQUARE_ROOT, a, no_operand(a.call), type)
                                 : map_operands(BLASGPU_POWER, a, b, type);
    /* Only an odd power keeps a sign, and a negative one makes -Inf of -0. */
    const int is_odd = is_whole(exponent) && (int64_t)exponent % 2 != 0;
    out.block->known.has_no_negatives =
        !type.is_complex && (!is_odd || (exponent > 0 && is_never_negative(a)));
    return out;
}

static int may_be_complex(argument a, argument b) {
    const mex_call *call = a.call;
    if (call->is_captured || is_logical(b) || element_count(b) == 0) return 0;
    const int has_negatives =
        is_host_scalar(a) ? read_scalar(a).real < 0 : has_values_below(call, in_own_type(a), 0);
    return has_negatives && survey_of(call, in_own_type(b)).fractions > 0;
}

device_array raise_to_power(argument a, argument b) {
    const element_type type = common_type(a, b);
    if (is_host_scalar(b) && !is_complex(b)) return raise_to_number(a, b, type);
    if (!type.is_complex && may_be_complex(a, b)) leave_to_host(a.call);
    return map_operands(BLASGPU_POWER, a, b, type);
}
