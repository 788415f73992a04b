#include "array/casts.h"

#include "array/inspection.h"
#include "runtime/classes.h"
#include "runtime/flags.h"

/* The core's own conversion would drop a fraction, and wrap an integer. Work in floats stops at the
 * limits of an integer type, and a factor of 1.0 forces that. */
static void convert_view(const mex_call *call, window to, const view *source, element_type from) {
    if (!is_integer_type(to.type) || is_same_type(from, to.type)) {
        map_to_window(call, BLASGPU_COPY, source, NULL, to);
        return;
    }
    if (from.is_complex || (is_wide_integer(from) && is_wide_integer(to.type))) leave_to_host(call);
    view one;
    view_number(&one, (scalar){1, 0});
    if (from.integer)
        map_to_window(call, BLASGPU_MULTIPLY, source, &one, to);
    else
        map_to_window(call, BLASGPU_ROUND_AWAY, source, NULL, to);
}

device_array converted(const mex_call *call, device_array array, element_type type) {
    if (is_same_type(array.type, type)) return array;
    const device_array out = create_like(call, array, type);
    view source;
    view_array(&source, array);
    convert_view(call, window_of(out), &source, array.type);
    out.block->known.has_no_negatives = !type.is_complex && has_no_negatives(array);
    return out;
}

void convert_into(window to, argument arg) {
    view source;
    if (is_host_scalar(arg))
        view_host_scalar(&source, arg);
    else
        view_array(&source, in_own_type(arg));
    convert_view(arg.call, to, &source, own_type(arg));
}

static void return_in_class(argument arg, element_type type) {
    const mex_call *call = arg.call;
    if (is_logical_type(type) && !call->is_captured && has_nan(arg)) leave_to_host(call);
    if (!type.integer) type.is_complex |= is_complex(arg);
    return_array(call, converted(call, in_own_type(arg), type));
}

/* Each class has a function of its own name. */
static void command_class(const mex_call *call) {
    element_type type = REAL_DOUBLE;
    find_class(call->name, &type);
    return_in_class(array_at(call, 1, "A"), type);
}

static void command_cast(const mex_call *call) {
    const argument a = array_at(call, 1, "A");
    const argument word = with_string_as_char(argument_at(call, 2, "class"));
    element_type type = REAL_DOUBLE;
    if (call->input_count == 2) {
        if (!find_class(read_text(word), &type)) leave_to_host(call);
        return_in_class(a, type);
        return;
    }
    if (!abbreviates(word, "like")) leave_to_host(call);
    const argument prototype = array_at(call, 3, "prototype");
    type = own_type(prototype);
    if (prototype.device != NULL) {
        return_in_class(a, type);
        return;
    }
    mxArray *inputs[] = {on_host(call, in_own_type(a))};
    call->outputs[0] = ask_host(class_name_of(type), 1, inputs);
    if (type.is_complex) call->outputs[0] = ask_host("complex", 1, call->outputs);
}

/* Arithmetic makes doubles of logicals, even where it changes no value. */
static device_array first_numbers(const mex_call *call) {
    const device_array array = in_own_type(array_at(call, 1, "A"));
    return is_logical_type(array.type) ? converted(call, array, REAL_DOUBLE) : array;
}

static device_array copy_part(const mex_call *call, device_array array, size_t part) {
    const window numbers = complex_part(window_of(array), part);
    const device_array out = create_like(call, array, numbers.type);
    view source;
    view_window(&source, numbers);
    map(call, part == 1 && array.is_conjugated ? BLASGPU_NEGATE : BLASGPU_COPY, &source, NULL, out);
    return out;
}

static void command_uplus(const mex_call *call) { return_array(call, first_numbers(call)); }

static void command_conj(const mex_call *call) {
    return_array(call, conjugated(first_numbers(call)));
}

static void command_real(const mex_call *call) {
    const device_array array = first_numbers(call);
    return_array(call, array.type.is_complex ? copy_part(call, array, 0) : array);
}

static void command_imag(const mex_call *call) {
    const device_array array = first_numbers(call);
    if (array.type.is_complex) {
        return_array(call, copy_part(call, array, 1));
        return;
    }
    const device_array zeros = create_like(call, array, array.type);
    fill(call, zeros, (scalar){0, 0});
    return_array(call, zeros);
}

static void command_complex(const mex_call *call) {
    const argument a = operand_at(call, 1, "A");
    if (call->input_count == 1) {
        return_in_class(a, float_type(is_single(a), 1));
        return;
    }
    const argument b = operand_at(call, 2, "B");
    require_real(a);
    require_real(b);
    const device_array out =
        create_sized(call, size_of_pair(a, b), float_type(is_single(a) || is_single(b), 1));
    convert_into(complex_part(window_of(out), 0), a);
    convert_into(complex_part(window_of(out), 1), b);
    return_array(call, out);
}

PRIVATE const command cast_commands[] = {
    {"double", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"single", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"logical", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"int8", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"uint8", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"int16", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"uint16", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"int32", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"uint32", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"int64", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"uint64", command_class, 1, 1, 1, AS_ON_THE_HOST},
    {"cast", command_cast, 2, 3, 1, AS_ON_THE_HOST},
    {"uplus", command_uplus, 1, 1, 1, AS_ON_THE_HOST},
    {"conj", command_conj, 1, 1, 1, AS_ON_THE_HOST},
    {"real", command_real, 1, 1, 1, AS_ON_THE_HOST},
    {"imag", command_imag, 1, 1, 1, AS_ON_THE_HOST},
    {"complex", command_complex, 1, 2, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
