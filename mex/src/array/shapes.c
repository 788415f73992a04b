/* The functions that rearrange, repeat and join arrays. */
#include "array/casts.h"
#include "array/inspection.h"
#include "array/options.h"

#include <limits.h>

static device_array first_array(const mex_call *call) {
    return in_own_type(array_at(call, 1, "A"));
}

/* One of several sizes may be [], which takes what the others leave. */
static integer_list read_new_extents(const mex_call *call, size_t count) {
    if (call->input_count == 2) return read_integers(argument_at(call, 2, "size"));
    integer_list extents = {.count = (size_t)call->input_count - 1};
    int64_t *open = NULL;
    double product = 1;
    for (size_t i = 0; i < extents.count; ++i) {
        const argument arg = array_at(call, (int)i + 2, "size");
        if (element_count(arg) == 0 && open == NULL)
            open = &extents.values[i];
        else
            product *= (double)(extents.values[i] = read_integer(arg));
    }
    if (open != NULL && product > 0) *open = (int64_t)((double)count / product);
    return extents;
}

static void command_reshape(const mex_call *call) {
    const device_array array = first_array(call);
    const integer_list extents = read_new_extents(call, elements_in(array));
    double product = 1;
    int is_legal = extents.count >= 2;
    for (size_t i = 0; i < extents.count; ++i) {
        product *= (double)extents.values[i];
        is_legal &= extents.values[i] >= 0;
    }
    if (!is_legal || product != (double)elements_in(array))
        fail_argument(argument_at(call, 2, "size"), ID_SHAPE, "must keep the %zu elements of A",
                      elements_in(array));
    return_array(call, with_size(call, array, listed_dimensions(call, &extents)));
}

static void command_squeeze(const mex_call *call) {
    const device_array array = first_array(call);
    return_array(call,
                 array.rank == 2 ? array : with_size(call, array, squeezed(dimensions_of(array))));
}

static integer_list read_permutation(argument arg, size_t rank) {
    const integer_list order = read_integers(arg);
    uint64_t seen = 0;
    for (size_t i = 0; i < order.count; ++i) {
        const int64_t next = order.values[i];
        if (next < 1 || next > (int64_t)order.count || seen >> (next - 1) & 1)
            fail_argument(arg, ID_VALUE, "must be a permutation of 1:%zu", order.count);
        seen |= UINT64_C(1) << (next - 1);
    }
    if (order.count < rank) fail_argument(arg, ID_VALUE, "must name all %zu dimensions of A", rank);
    return order;
}

/* No element moves if the dimensions that are not 1 keep their order. */
static void command_permute(const mex_call *call) {
    const device_array array = first_array(call);
    const integer_list order = read_permutation(argument_at(call, 2, "order"), array.rank);
    if (order.count > MAX_RANK) leave_to_host(call);
    const window whole = window_of(array);
    window turned = whole;
    turned.rank = order.count;
    dimensions size = matrix_dimensions(1, 1);
    size_t last_long = 0;
    int keeps_order = 1;
    for (size_t i = 0; i < order.count; ++i) {
        const size_t from = (size_t)order.values[i] - 1;
        size.of[i] = turned.extents[i] = whole.extents[from];
        turned.steps[i] = whole.steps[from];
        if (size.of[i] == 1) continue;
        keeps_order &= from >= last_long;
        last_long = from;
    }
    if (keeps_order) {
        return_array(call, with_size(call, array, size));
        return;
    }
    const device_array out = create_sized(call, size, array.type);
    window to = window_of(out);
    to.rank = turned.rank;
    copy_window(call, to, turned);
    inherit_facts(out, array);
    return_array(call, out);
}

/* Each dimension of the result is cut in two: within a copy, and from one copy to the next. */
static void command_repmat(const mex_call *call) {
    const device_array array = first_array(call);
    if (call->input_count == 2 && element_count(array_at(call, 2, "size")) == 0)
        leave_to_host(call);
    const dimensions copies = read_size(call, 2, call->input_count);
    dimensions size = dimensions_of(array);
    for (size_t i = 0; i < MAX_RANK; ++i) {
        if ((double)size.of[i] * (double)copies.of[i] > LARGEST_WHOLE)
            fail(call, ID_OUT_OF_MEMORY, "the result is too large");
        size.of[i] *= copies.of[i];
    }
    const device_array out = create_sized(call, size, array.type);
    const window source = window_of(array), whole = window_of(out);
    window from = source, to = whole;
    from.rank = to.rank = MAX_AXES;
    for (size_t i = 0; i < MAX_RANK; ++i) {
        from.extents[2 * i] = to.extents[2 * i] = source.extents[i];
        from.extents[2 * i + 1] = to.extents[2 * i + 1] = copies.of[i];
        from.steps[2 * i] = source.steps[i];
        from.steps[2 * i + 1] = 0;
        to.steps[2 * i] = whole.steps[i];
        to.steps[2 * i + 1] = whole.steps[i] * (int64_t)source.extents[i];
    }
    if (!is_empty(out)) copy_window(call, to, from);
    inherit_facts(out, array);
    return_array(call, out);
}

/* ---- Joining ---- */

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

PRIVATE const command shape_commands[] = {
    {"reshape", command_reshape, 2, BLASGPU_MAX_RANK, 1, AS_ON_THE_HOST},
    {"squeeze", command_squeeze, 1, 1, 1, AS_ON_THE_HOST},
    {"permute", command_permute, 2, 2, 1, AS_ON_THE_HOST},
    {"repmat", command_repmat, 2, BLASGPU_MAX_RANK, 1, AS_ON_THE_HOST},
    {"vertcat", command_vertcat, 1, INT_MAX, 1, AS_ON_THE_HOST},
    {"horzcat", command_horzcat, 1, INT_MAX, 1, AS_ON_THE_HOST},
    {"cat", command_cat, 2, INT_MAX, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
