/* The functions that rearrange and repeat arrays. */
#include "array/inspection.h"
#include "array/options.h"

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

PRIVATE const command shape_commands[] = {
    {"reshape", command_reshape, 2, BLASGPU_MAX_RANK, 1, AS_ON_THE_HOST},
    {"squeeze", command_squeeze, 1, 1, 1, AS_ON_THE_HOST},
    {"permute", command_permute, 2, 2, 1, AS_ON_THE_HOST},
    {"repmat", command_repmat, 2, BLASGPU_MAX_RANK, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
