/* [A, B], [A; B] and cat. */
#include "array/casts.h"
#include "array/options.h"

#include <limits.h>

/* The first integer class wins, then single, then double. */
static element_type joined_type(const mex_call *call, int first) {
    element_type type = LOGICAL_TYPE;
    int has_complex = 0;
    for (int i = first; i <= call->input_count; ++i) {
        const element_type next = own_type(array_at(call, i, "each array"));
        has_complex |= next.is_complex;
        if (is_integer_type(type) || is_logical_type(next)) continue;
        if (next.integer || !type.is_single) type = next;
    }
    if (has_complex && type.integer) leave_to_host(call);
    type.is_complex = has_complex;
    return type;
}

/* A 0 x 0 array is passed over. The host knows which other empty ones it lets by. */
static dimensions joined_size(const mex_call *call, int first, size_t dimension) {
    dimensions size = matrix_dimensions(0, 0);
    for (int i = first; i <= call->input_count; ++i) {
        const argument arg = argument_at(call, i, "each array");
        dimensions next = argument_dimensions(arg);
        if (is_blank(next)) continue;
        if (is_blank(size)) {
            size = next;
            continue;
        }
        size.of[dimension] = next.of[dimension] += size.of[dimension];
        if (!are_same_dimensions(size, next))
            fail_argument(arg, ID_SHAPE, "must fit those before it, but it is %s", size_of(arg));
    }
    if (is_blank(size) && dimension > 1) leave_to_host(call);
    return size;
}

static void return_joined(const mex_call *call, int first, size_t dimension) {
    const element_type type = joined_type(call, first);
    const device_array out = create_sized(call, joined_size(call, first, dimension), type);
    size_t filled = 0;
    for (int i = first; i <= call->input_count; ++i) {
        const argument arg = argument_at(call, i, "each array");
        if (element_count(arg) == 0) continue;
        const range place = {filled, 1, extent_of(arg, dimension)};
        convert_into(narrowed(window_of(out), dimension, place), arg);
        filled += place.count;
    }
    return_array(call, out);
}

static void command_vertcat(const mex_call *call) { return_joined(call, 1, 0); }

static void command_horzcat(const mex_call *call) { return_joined(call, 1, 1); }

static void command_cat(const mex_call *call) {
    const size_t dimension = read_dimension(argument_at(call, 1, "dim"), matrix_dimensions(1, 1));
    if (dimension == MAX_RANK) leave_to_host(call);
    return_joined(call, 2, dimension);
}

PRIVATE const command joining_commands[] = {
    {"vertcat", command_vertcat, 1, INT_MAX, 1, AS_ON_THE_HOST},
    {"horzcat", command_horzcat, 1, INT_MAX, 1, AS_ON_THE_HOST},
    {"cat", command_cat, 2, INT_MAX, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
