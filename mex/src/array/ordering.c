/* max, min, sort, and the running totals and extremes. The host orders complex numbers. */
#include "array/arithmetic.h"
#include "array/inspection.h"
#include "array/options.h"
#include "array/selections.h"

static argument real_array_at(const mex_call *call, int position, const char *name) {
    const argument arg = array_at(call, position, name);
    if (is_complex(arg)) leave_to_host(call);
    return arg;
}

/* ---- max and min ---- */

typedef struct extreme {
    blasgpu_operator of_two;
    blasgpu_reduction value, place;
} extreme;

/* The first of each passes over NaN. */
static const extreme largest[] = {
    {BLASGPU_MAXIMUM_NUMBER, BLASGPU_LARGEST_NUMBER, BLASGPU_INDEX_OF_LARGEST_NUMBER},
    {BLASGPU_MAXIMUM, BLASGPU_LARGEST, BLASGPU_INDEX_OF_LARGEST}};
static const extreme smallest[] = {
    {BLASGPU_MINIMUM_NUMBER, BLASGPU_SMALLEST_NUMBER, BLASGPU_INDEX_OF_SMALLEST_NUMBER},
    {BLASGPU_MINIMUM, BLASGPU_SMALLEST, BLASGPU_INDEX_OF_SMALLEST}};

static const char *const extreme_words[] = {"includenan", "linear", "omitnan", NULL};
enum { INCLUDES_NAN = 1, LINEAR = 2 };

/* One pass finds the places, from which the values are then taken. */
static void return_with_indices(const mex_call *call, extreme wanted, device_array x,
                                argument dim) {
    if (is_word(dim, "all")) {
        x = as_column(call, x);
        dim = no_operand(call);
    }
    const dimensions whole = dimensions_of(x);
    const size_t dimension = read_dimension(dim, whole);
    const dimensions size = reduced_size(dim, whole);
    const device_array places = create_sized(call, size, INDEX_TYPE);
    reduce_into(call, wanted.place, x, NULL, places);
    const window source = window_of(x);
    const device_array results[] = {take_along(call, source, dimension, places, size),
                                    counted_from_one(call, places, source.extents[dimension])};
    inherit_facts(results[0], x);
    make_objects(call, 2, results, call->outputs);
}

static void return_extreme(const mex_call *call, const extreme *kinds) {
    const argument a = real_array_at(call, 1, "A");
    int count = call->input_count;
    const unsigned words = count > 2 ? take_words(call, &count, extreme_words) : 0;
    const extreme wanted = kinds[words & INCLUDES_NAN];
    const int has_b = count > 1 && !is_blank(argument_dimensions(array_at(call, 2, "B")));
    if (count == 2 && (has_b || words == 0)) {
        const argument b = real_array_at(call, 2, "B");
        if (call->output_count > 1) leave_to_host(call);
        return_array(call, is_logical(a) && is_logical(b)
                               ? map_operands(wanted.of_two, a, b, LOGICAL_TYPE)
                               : combine(wanted.of_two, a, b));
        return;
    }
    const argument dim = last_option(call, count, 3);
    if (has_b || element_count(a) == 0 || (words & LINEAR && !is_word(dim, "all")))
        leave_to_host(call);
    const device_array x = in_own_type(a);
    if (call->output_count > 1) {
        return_with_indices(call, wanted, x, dim);
        return;
    }
    const device_array values = create_sized(call, reduced_size(dim, dimensions_of(x)), x.type);
    reduce_into(call, wanted.value, x, NULL, values);
    inherit_facts(values, x);
    return_array(call, values);
}

static void command_max(const mex_call *call) { return_extreme(call, largest); }

static void command_min(const mex_call *call) { return_extreme(call, smallest); }

/* ---- Along one dimension, into an array of the same size ---- */

static void view_along(view *made, device_array array, size_t dimension, int is_reversed) {
    const window whole = window_of(array);
    view_window(made, is_reversed
                          ? reversed(whole, dimension)
                          : narrowed(whole, dimension, whole_range(whole.extents[dimension])));
}

static void return_running(argument a, blasgpu_reduction op, element_type type) {
    static const char *const directions[] = {"reverse", "forward", NULL};
    const mex_call *call = a.call;
    int count = call->input_count;
    const int is_reversed = take_words(call, &count, directions) & 1;
    const device_array x = in_own_type(a);
    const size_t dimension = read_dimension(last_option(call, count, 2), dimensions_of(x));
    const device_array totals = create_like(call, x, type);
    view given, out;
    view_along(&given, x, dimension, is_reversed);
    view_along(&out, totals, dimension, is_reversed);
    if (!is_empty(x))
        check_status(call,
                     blasgpu_scan(call->context, op, &given.core, axis_of(dimension), &out.core));
    totals.block->known.has_no_negatives = has_no_negatives(x);
    return_array(call, totals);
}

/* Octave makes doubles of integers, where MATLAB stops at their limits after each term. */
static void return_running_total(const mex_call *call, blasgpu_reduction op) {
    const argument a = array_at(call, 1, "A");
    if (!IS_OCTAVE && is_integer(a)) leave_to_host(call);
    return_running(a, op, argument_type(a));
}

static void return_running_extreme(const mex_call *call, blasgpu_reduction op) {
    const argument a = real_array_at(call, 1, "A");
    return_running(a, op, own_type(a));
}

static void command_cumsum(const mex_call *call) { return_running_total(call, BLASGPU_SUM); }

static void command_cumprod(const mex_call *call) { return_running_total(call, BLASGPU_PRODUCT); }

static void command_cummax(const mex_call *call) {
    return_running_extreme(call, BLASGPU_LARGEST_NUMBER);
}

static void command_cummin(const mex_call *call) {
    return_running_extreme(call, BLASGPU_SMALLEST_NUMBER);
}

static void command_sort(const mex_call *call) {
    static const char *const directions[] = {"descend", "ascend", NULL};
    const device_array x = in_own_type(real_array_at(call, 1, "A"));
    int count = call->input_count;
    const int is_descending = take_words(call, &count, directions) & 1;
    const size_t dimension = read_dimension(last_option(call, count, 2), dimensions_of(x));
    if (count < call->input_count - 1 || dimension >= x.rank) leave_to_host(call);
    const int has_indices = call->output_count > 1;
    device_array results[2] = {create_like(call, x, x.type)};
    view given, values, places;
    view_along(&given, x, dimension, 0);
    view_along(&values, results[0], dimension, 0);
    if (has_indices)
        view_along(&places, results[1] = create_like(call, x, INDEX_TYPE), dimension, 0);
    check_status(call, blasgpu_sort(call->context, &given.core, axis_of(dimension), is_descending,
                                    &values.core, has_indices ? &places.core : NULL));
    inherit_facts(results[0], x);
    if (has_indices)
        results[1] = counted_from_one(call, results[1], window_of(x).extents[dimension]);
    make_objects(call, results_wanted(call), results, call->outputs);
}

PRIVATE const command ordering_commands[] = {
    {"max", command_max, 1, 5, 2, AS_ON_THE_HOST},
    {"min", command_min, 1, 5, 2, AS_ON_THE_HOST},
    {"cumsum", command_cumsum, 1, 3, 1, AS_ON_THE_HOST},
    {"cumprod", command_cumprod, 1, 3, 1, AS_ON_THE_HOST},
    {"cummax", command_cummax, 1, 3, 1, AS_ON_THE_HOST},
    {"cummin", command_cummin, 1, 3, 1, AS_ON_THE_HOST},
    {"sort", command_sort, 1, 3, 2, AS_ON_THE_HOST},
    {.name = NULL},
};
