#include "array/arithmetic.h"

#include "array/domains.h"
#include "array/inspection.h"
#include "array/integers.h"
#include "array/logic.h"

static int is_same_array(argument a, argument b) {
    return a.device != NULL && b.device != NULL && a.device->data == b.device->data &&
           a.device->row_step == b.device->row_step && has_same_size(*a.device, *b.device);
}

/* A host scalar that is not negative is not NaN either. */
static int is_floor_of_zero(argument arg) { return arg.device == NULL && is_never_negative(arg); }

/* Of a real result. A divisor must be above 0, because -0 is not negative, but 1 / -0 is. */
static int gives_no_negatives(blasgpu_operator op, argument a, argument b) {
    switch (op) {
    case BLASGPU_ABSOLUTE:
    case BLASGPU_EXP:
    case BLASGPU_HYPOT:
    case BLASGPU_SQUARE_ROOT: return 1;
    case BLASGPU_MULTIPLY:
        return is_same_array(a, b) || (is_never_negative(a) && is_never_negative(b));
    case BLASGPU_MAXIMUM_NUMBER: return is_floor_of_zero(a) || is_floor_of_zero(b);
    case BLASGPU_ADD:
    case BLASGPU_MINIMUM_NUMBER: return is_never_negative(a) && is_never_negative(b);
    case BLASGPU_DIVIDE:
        return is_never_negative(a) && is_host_scalar(b) && read_scalar(b).real > 0;
    default: return 0;
    }
}

static device_array combine_floats(blasgpu_operator op, argument a, argument b, element_type type) {
    const device_array out = map_operands(op, a, b, type);
    out.block->known.has_no_negatives = !type.is_complex && gives_no_negatives(op, a, b);
    return out;
}

device_array combine(blasgpu_operator op, argument a, argument b) {
    if (is_integer(a) || is_integer(b)) return combine_integers(op, a, b);
    if (op == BLASGPU_POWER) return raise_to_power(a, b);
    return combine_floats(op, a, b, b.value == NULL ? type_for_domain(op, a) : common_type(a, b));
}

void command_operator(const mex_call *call, blasgpu_operator op, operator_takes takes,
                      operator_gives gives) {
    const argument a = array_at(call, 1, "A");
    const argument b = call->input_count == 2 ? array_at(call, 2, "B") : no_operand(call);
    if (takes == TAKES_REAL && (is_complex(a) || is_complex(b))) leave_to_host(call);
    /* mod, rem, hypot and atan2, for which Octave refuses logicals. */
    const int is_for_numbers = takes == TAKES_REAL && gives == GIVES_SAME && b.value != NULL;
    if (IS_OCTAVE && is_for_numbers && (is_logical(a) || is_logical(b))) leave_to_host(call);
    if (gives == GIVES_BOOL)
        return_array(call, test_operands(op, a, b));
    else if (gives == GIVES_REAL && is_complex(a))
        return_array(call, combine_floats(op, a, b, float_type(is_single(a), 0)));
    else
        return_array(call, combine(op, a, b));
}

static void command_ldivide(const mex_call *call) {
    const argument a = array_at(call, 1, "A"), b = array_at(call, 2, "B");
    return_array(call, combine(BLASGPU_DIVIDE, b, a));
}

PRIVATE const command arithmetic_commands[] = {
    {"ldivide", command_ldivide, 2, 2, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
