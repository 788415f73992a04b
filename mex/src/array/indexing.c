/* A(i, j, ...), A(i, j, ...) = [] and find. */
#include "array/inspection.h"
#include "array/options.h"
#include "array/selections.h"

#include <limits.h>

static void read_within(selection *made, const mex_call *call, device_array array) {
    read_selection(made, call, 2, dimensions_of(array));
    const dimensions size = folded_size(dimensions_of(array), made->count);
    for (size_t i = 0; i < made->count; ++i)
        if (made->along[i].reach > size.of[i])
            fail_argument(argument_at(call, (int)i + 2, "the subscript"), ID_VALUE,
                          "must be at most %zu, but it has %zu", size.of[i], made->along[i].reach);
    list_masks(call, made);
}

/* A vector keeps its direction if its subscript is one too. Anything else takes the subscript's
 * size. */
static dimensions size_for_one_subscript(dimensions source, const subscript *only) {
    if (!is_line(source) || !is_line(only->size)) return only->size;
    return line_dimensions(first_long_dimension(source), only->chosen.count);
}

static void command_subsref(const mex_call *call) {
    const device_array array = in_own_type(array_at(call, 1, "A"));
    if (call->input_count == 1) {
        return_array(call, array);
        return;
    }
    selection chosen;
    read_within(&chosen, call, array);
    const device_array source = folded(call, array, chosen.count);
    if (chosen.count == 1 && chosen.along[0].is_colon) {
        return_array(call, source);
        return;
    }
    device_array part = take_selection(call, source, &chosen);
    if (chosen.count == 1)
        set_dimensions(call, &part, size_for_one_subscript(dimensions_of(array), &chosen.along[0]));
    return_array(call, part);
}

/* ---- Deletion ---- */

static device_array without_run(const mex_call *call, device_array array, size_t dimension,
                                size_t first, size_t count) {
    dimensions size = dimensions_of(array);
    size.of[dimension] -= count;
    const device_array out = create_sized(call, size, array.type);
    const window from = window_of(array), to = window_of(out);
    const size_t rest = size.of[dimension] - first;
    copy_window(call, narrowed(to, dimension, whole_range(first)),
                narrowed(from, dimension, whole_range(first)));
    copy_window(call, narrowed(to, dimension, (range){first, 1, rest}),
                narrowed(from, dimension, (range){first + count, 1, rest}));
    return out;
}

static device_array without(const mex_call *call, device_array array, size_t dimension,
                            subscript gone) {
    const range run = gone.chosen;
    if (run.count == 0) return array;
    if (gone.kind == BY_RANGE && (run.step == 1 || run.step == -1))
        return without_run(call, array, dimension, gone.reach - run.count, run.count);

    const size_t extent = dimensions_of(array).of[dimension];
    const device_array stays = create_matrix(call, (shape){extent, 1}, LOGICAL_TYPE);
    const device_array no = create_matrix(call, (shape){1, 1}, LOGICAL_TYPE);
    fill(call, stays, (scalar){1, 0});
    fill(call, no, (scalar){0, 0});
    selection chosen;
    select_along(&chosen, stays, 0, gone);
    put_selection(call, stays, &chosen, no);
    if (gone.is_distinct)
        stays.block->known = (facts){.is_counted = 1, .nonzeros = extent - run.count};

    select_along(&chosen, array, dimension, mask_subscript(stays));
    list_masks(call, &chosen);
    return take_selection(call, array, &chosen);
}

/* Octave shapes what is left of a matrix by how such a subscript was written, which cannot be seen
 * here: for one index, for neighbours as a range, and for a mask of the first elements. */
static int may_be_run(const mex_call *call, subscript gone) {
    const size_t count = gone.chosen.count;
    if (gone.kind == BY_RANGE) return gone.chosen.step == 1 || gone.chosen.step == -1;
    if (!gone.is_distinct) return 0;
    int64_t last = 0;
    download(call, &last, part_of(as_column(call, gone.elements), count - 1, 0, (shape){1, 1}));
    return count == 1 || last == (int64_t)count - 1;
}

static device_array without_elements(const mex_call *call, device_array array, subscript gone) {
    if (gone.chosen.count == 0) return array;
    if (is_vector(array)) return without(call, array, array.extents[0] == 1, gone);
    if (IS_OCTAVE && may_be_run(call, gone)) leave_to_host(call);
    const device_array column = without(call, as_column(call, array), 0, gone);
    const int is_row =
        !IS_OCTAVE || mxGetScalar(ask_host("blasgpu.internal.deletion_leaves_a_row", 0, NULL)) != 0;
    return is_row ? transposed(column) : column;
}

static void command_subsdelete(const mex_call *call) {
    const device_array array = in_own_type(array_at(call, 1, "A"));
    selection chosen;
    read_within(&chosen, call, array);
    size_t colons = 0, place = 0;
    for (size_t i = 0; i < chosen.count; ++i) {
        colons += (size_t)chosen.along[i].is_colon;
        if (!chosen.along[i].is_colon) place = i;
    }
    if (colons + 1 != chosen.count || (chosen.count != 1 && chosen.count != array.rank))
        leave_to_host(call);
    return_array(call, chosen.count == 1 ? without_elements(call, array, chosen.along[0])
                                         : without(call, array, place, chosen.along[place]));
}

/* ---- find ---- */

static device_array wanted_places(const mex_call *call, device_array array) {
    static const char *const ends[] = {"first", "last", NULL};
    enum { FROM_LAST = 2 };
    int count = call->input_count;
    const unsigned end = count == 3 ? take_words(call, &count, ends) : 0;
    const argument limit = last_option(call, count, 2);
    const int64_t most = limit.value == NULL ? INT64_MAX : read_integer(limit);
    if (most < 1 || is_empty(array) || (end != 0 && limit.value == NULL)) leave_to_host(call);

    const size_t all = count_nonzeros(call, array), wanted = least(all, (size_t)most);
    device_array places = find_places(call, array, end == FROM_LAST ? all : wanted);
    places = part_of(places, elements_in(places) - wanted, 0, (shape){wanted, 1});
    const int is_row = array.rank == 2 && array.extents[0] == 1;
    const size_t other = elements_in(array) == 1 ? wanted : 1;
    return reshaped(call, places, is_row ? (shape){other, wanted} : (shape){wanted, 1});
}

static void command_find(const mex_call *call) {
    const device_array array = in_own_type(array_at(call, 1, "A"));
    if (call->output_count == 3 && array.rank > 2 && is_line(dimensions_of(array)))
        leave_to_host(call);
    const device_array places = wanted_places(call, array);
    if (results_wanted(call) == 1) {
        return_array(call, counted_from_one(call, places, elements_in(array)));
        return;
    }
    const shape size = shape_of(array);
    const double rows = (double)size.rows;
    device_array results[3] = {
        counted_from_one(call, map_with(call, places, BLASGPU_REMAINDER, rows, INDEX_TYPE),
                         size.rows),
        counted_from_one(call, map_with(call, places, BLASGPU_FLOOR_DIVIDE, rows, INDEX_TYPE),
                         size.columns)};
    if (call->output_count == 3) {
        const device_array column = as_column(call, places);
        const window all = window_of(as_column(call, array));
        results[2] = with_size(call, take_along(call, all, 0, column, dimensions_of(column)),
                               dimensions_of(places));
    }
    make_objects(call, call->output_count, results, call->outputs);
}

PRIVATE const command indexing_commands[] = {
    {"subsref", command_subsref, 1, INT_MAX, 1, AS_ON_THE_HOST},
    {"subsdelete", command_subsdelete, 1, INT_MAX, 1, AS_ON_THE_HOST},
    {"find", command_find, 1, 3, 3, AS_ON_THE_HOST},
    {.name = NULL},
};
