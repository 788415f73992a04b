#include "array/operands.h"

#include "runtime/classes.h"

argument array_at(const mex_call *call, int position, const char *name) {
    const argument arg = argument_at(call, position, name);
    read_pages(arg);
    return arg;
}

argument operand_at(const mex_call *call, int position, const char *name) {
    const argument arg = array_at(call, position, name);
    const element_type type = arg.device != NULL ? arg.device->type : class_of(arg.value);
    if (is_integer_type(type))
        fail_argument(arg, ID_TYPE, "must be single or double, but its class is %s",
                      class_name_of(type));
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

dimensions expanded_size(argument a, argument b) {
    dimensions size = argument_dimensions(a);
    if (b.value == NULL) return size;
    const dimensions other = argument_dimensions(b);
    for (size_t i = 0; i < MAX_RANK; ++i) {
        if (size.of[i] == 1) size.of[i] = other.of[i];
        if (other.of[i] != 1 && other.of[i] != size.of[i])
            fail_argument(b, ID_SHAPE, "does not fit %s: %s is %s and %s is %s", a.name, a.name,
                          size_of(a), b.name, size_of(b));
    }
    return size;
}

dimensions size_of_pair(argument a, argument b) {
    const dimensions size = argument_dimensions(is_scalar(a) ? b : a);
    if (!is_scalar(b) && !are_same_dimensions(size, argument_dimensions(b)))
        fail_argument(b, ID_SHAPE, "must be a scalar or %s like %s, but it is %s", size_of(a),
                      a.name, size_of(b));
    return size;
}

void view_operand(view *made, argument arg, int in_single) {
    if (is_host_scalar(arg)) {
        if (in_single)
            view_rounded_number(made, read_scalar(arg), 1);
        else
            view_host_scalar(made, arg);
        return;
    }
    device_array array = in_own_type(arg);
    if (!array.type.integer && array.type.is_single != in_single)
        array = copy_as(arg.call, array, float_type(in_single, array.type.is_complex));
    view_array(made, array);
}

device_array map_in_precision(blasgpu_operator op, argument a, argument b, int in_single,
                              element_type type) {
    const device_array out = create_sized(a.call, expanded_size(a, b), type);
    view x, y;
    view_operand(&x, a, in_single);
    if (b.value != NULL) view_operand(&y, b, in_single);
    map(a.call, op, &x, b.value != NULL ? &y : NULL, out);
    return out;
}

device_array map_operands(blasgpu_operator op, argument a, argument b, element_type type) {
    return map_in_precision(op, a, b, type.is_single, type);
}
