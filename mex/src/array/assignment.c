/* A(i, j, ...) = B, which may grow A. It writes into A's own memory if nothing else can see that.
 */
#include "array/casts.h"
#include "array/inspection.h"
#include "array/selections.h"
#include "runtime/classes.h"

#include <limits.h>
#include <string.h>

/* ---- The class of the result ---- */

static mxArray *sample_of(const mex_call *call, element_type type, mwSize order) {
    type.is_complex = 0;
    const result sample = create_result(call, 2, (const mwSize[]){order, order}, type);
    if (order > 0) memset(sample.data, 0, (size_t)(order * order) * element_size(type));
    return finish_result(sample);
}

/* Hosts and their versions differ here, so each pair of classes is tried on the host, once. */
static element_type class_by_trial(const mex_call *call, element_type old, int was_blank,
                                   element_type given) {
    static struct {
        int is_known;
        element_type type;
    } trials[2][CLASS_COUNT][CLASS_COUNT];
    const size_t row = class_index_of(old), column = class_index_of(given);
    if (row == column) return given;
    if (!trials[was_blank][row][column].is_known) {
        mxArray *level[] = {mxCreateString("()"), mxCreateCellMatrix(1, 1)};
        mxSetCell(level[1], 0, mxCreateDoubleScalar(1));
        mxArray *inputs[] = {sample_of(call, old, was_blank ? 0 : 2),
                             ask_host("substruct", 2, level), sample_of(call, given, 1)};
        trials[was_blank][row][column].type = class_of(ask_host("subsasgn", 3, inputs));
        trials[was_blank][row][column].is_known = 1;
    }
    return trials[was_blank][row][column].type;
}

static int is_zero_or_one(argument arg) {
    return is_host_scalar(arg) && (read_scalar(arg).real == 0 || read_scalar(arg).real == 1);
}

/* A variable that did not exist comes as the host's []. */
static element_type type_after(argument a, argument b) {
    const int was_blank = is_blank(argument_dimensions(a));
    if (was_blank && a.device == NULL) return own_type(b);
    element_type type = class_by_trial(a.call, own_type(a), was_blank, own_type(b));
    type.is_complex = is_complex(a) || is_complex(b);
    /* Other values that become logical draw a warning or an error from the host. */
    const int may_lose_values = is_logical_type(type) && !is_logical(b) && !is_zero_or_one(b);
    if (may_lose_values || (type.integer && type.is_complex)) leave_to_host(a.call);
    return type;
}

/* ---- Sizes ---- */

static int is_one_index(const subscript *one) { return !one->is_colon && one->chosen.count == 1; }

/* In a 0 x 0 array, colons take their extents from the values. Single indices are passed over, and
 * so are extents of 1 unless there is a subscript for each. */
static void size_colons(selection *chosen, argument values) {
    size_t others = 0, colons = 0, next = 0;
    for (size_t i = 0; i < chosen->count; ++i) {
        others += !is_one_index(&chosen->along[i]);
        colons += (size_t)chosen->along[i].is_colon;
    }
    dimensions given = argument_dimensions(values);
    const int keeps_ones = others == rank_of(values) || (colons == chosen->count && colons > 2);
    if (!keeps_ones) given = squeezed(given);
    for (size_t i = 0; i < chosen->count; ++i) {
        subscript *one = &chosen->along[i];
        if (is_one_index(one)) continue;
        if (one->is_colon) *one = range_subscript(whole_range(given.of[next]));
        ++next;
    }
}

static void check_fit(const selection *chosen, argument values) {
    const dimensions wanted = selected_size(chosen), given = argument_dimensions(values);
    const int fits = chosen->count == 1 ? count_in(wanted) == count_in(given)
                                        : are_same_dimensions(squeezed(wanted), squeezed(given));
    if (!fits && !is_scalar(values))
        fail_argument(values, ID_SHAPE, "does not fit the subscripts, because it is %s",
                      size_of(values));
}

/* One subscript can grow only a vector, and one with no direction yet becomes a row. */
static dimensions grown_size(argument a, const selection *chosen) {
    const dimensions old = argument_dimensions(a), seen = folded_size(old, chosen->count);
    dimensions size = seen;
    for (size_t i = 0; i < chosen->count; ++i)
        if (chosen->along[i].reach > size.of[i]) size.of[i] = chosen->along[i].reach;
    if (are_same_dimensions(size, seen)) return old;
    /* Whether an array grows for no elements is for the host to say. */
    if (count_of_kind(chosen, BY_MASK) == 0 && count_in(selected_size(chosen)) == 0)
        leave_to_host(a.call);
    if (chosen->count >= rank_of(a)) return size;
    if (rank_of(a) > 2 || (old.of[0] > 1 && old.of[1] != 1)) leave_to_host(a.call);
    return line_dimensions(old.of[0] <= 1, size.of[0]);
}

/* ---- Writing ---- */

static int can_overwrite(const mex_call *call, device_array array, const selection *chosen) {
    const int needs_dense =
        chosen->count == 1 || chosen->count - count_of_kind(chosen, BY_RANGE) > 1;
    return call->may_overwrite && array.block->references == 1 && !call->is_captured &&
           !array.is_conjugated && (is_dense(array) || !needs_dense);
}

static device_array padded_copy(argument a, dimensions size, element_type type) {
    const dimensions old = argument_dimensions(a);
    const device_array copy = create_sized(a.call, size, type);
    if (!are_same_dimensions(size, old)) fill(a.call, copy, (scalar){0, 0});
    window corner = window_of(copy);
    for (size_t i = 0; i < copy.rank; ++i) corner.extents[i] = old.of[i];
    if (count_in(old) > 0) convert_into(corner, a);
    return copy;
}

/* A(mask) = number needs no count of the mask, and so no wait. */
static int is_masked_fill(const selection *chosen, dimensions size, argument values) {
    if (!is_scalar(values) || is_blank(size) || count_of_kind(chosen, BY_MASK) != 1 ||
        count_of_kind(chosen, BY_LIST) != 0)
        return 0;
    size = folded_size(size, chosen->count);
    for (size_t i = 0; i < chosen->count; ++i)
        if (chosen->along[i].kind == BY_MASK && chosen->along[i].reach != size.of[i]) return 0;
    return 1;
}

static void fill_masked(device_array to, const selection *chosen, argument value) {
    const mex_call *call = value.call;
    size_t dimension = 0;
    while (chosen->along[dimension].kind != BY_MASK) ++dimension;
    const device_array mask = chosen->along[dimension].elements;
    const window part = within_ranges(to, chosen);
    view truths, number, old;
    view_array(&truths, with_size(call, mask, line_dimensions(dimension, elements_in(mask))));
    if (is_host_scalar(value) && !to.type.integer)
        view_number(&number, read_scalar(value));
    else
        view_array(&number, converted(call, in_own_type(value), to.type));
    view_window(&old, part);
    select_into(call, &truths, &number, &old, part);
}

static void write_values(device_array to, const selection *chosen, argument values) {
    const mex_call *call = values.call;
    const int has_only_ranges = count_of_kind(chosen, BY_RANGE) == chosen->count;
    if (has_only_ranges && is_scalar(values)) {
        convert_into(within_ranges(to, chosen), values);
        return;
    }
    device_array given = in_own_type(values);
    const dimensions size = selected_size(chosen);
    if (!is_scalar(values) && !are_same_dimensions(dimensions_of(given), size))
        given = with_size(call, given, size);
    put_selection(call, to, chosen, converted(call, given, to.type));
}

static void command_subsasgn(const mex_call *call) {
    const argument a = array_at(call, 1, "A"), b = array_at(call, 2, "B");
    const element_type type = type_after(a, b);
    const dimensions old = argument_dimensions(a);
    selection chosen;
    read_selection(&chosen, call, 3, old);
    const int is_masked = is_masked_fill(&chosen, old, b);
    if (!is_masked) {
        list_masks(call, &chosen);
        if (is_blank(old) && chosen.count > 1) size_colons(&chosen, b);
        check_fit(&chosen, b);
    }
    const dimensions size = grown_size(a, &chosen);
    const int is_in_place = a.device != NULL && is_same_type(own_type(a), type) &&
                            are_same_dimensions(size, old) &&
                            can_overwrite(call, *a.device, &chosen);
    const device_array changed = is_in_place ? *a.device : padded_copy(a, size, type);

    const int stays_so = !type.is_complex && is_never_negative(a) && is_never_negative(b);
    changed.block->known = (facts){.has_no_negatives = stays_so};
    if (is_masked)
        fill_masked(folded(call, changed, chosen.count), &chosen, b);
    else
        write_values(folded(call, changed, chosen.count), &chosen, b);
    return_array(call, changed);
}

PRIVATE const command assignment_commands[] = {
    {"subsasgn", command_subsasgn, 2, INT_MAX, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
