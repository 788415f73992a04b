#include "array/selections.h"

#include "array/inspection.h"

dimensions folded_size(dimensions size, size_t count) {
    for (size_t i = count; i < MAX_RANK; ++i) {
        size.of[count - 1] *= size.of[i];
        size.of[i] = 1;
    }
    return size;
}

device_array folded(const mex_call *call, device_array array, size_t count) {
    return count >= array.rank ? array
                               : with_size(call, array, folded_size(dimensions_of(array), count));
}

void read_selection(selection *made, const mex_call *call, int position, dimensions size) {
    const int count = call->input_count - position + 1;
    if (count < 1 || count > MAX_RANK) leave_to_host(call);
    made->count = (size_t)count;
    size = folded_size(size, made->count);
    for (int i = 0; i < count; ++i)
        made->along[i] =
            read_subscript(argument_at(call, position + i, "the subscript"), size.of[i]);
}

void select_along(selection *made, device_array array, size_t dimension, subscript chosen) {
    made->count = dimension < array.rank ? array.rank : dimension + 1;
    const dimensions size = dimensions_of(array);
    for (size_t i = 0; i < made->count; ++i)
        made->along[i] = i == dimension ? chosen : range_subscript(whole_range(size.of[i]));
}

size_t count_of_kind(const selection *chosen, subscript_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < chosen->count; ++i) count += chosen->along[i].kind == kind;
    return count;
}

void list_masks(const mex_call *call, selection *chosen) {
    for (size_t i = 0; i < chosen->count; ++i)
        if (chosen->along[i].kind == BY_MASK) list_mask(call, &chosen->along[i]);
}

window within_ranges(device_array array, const selection *chosen) {
    window part = window_of(array);
    for (size_t i = 0; i < chosen->count; ++i)
        if (chosen->along[i].kind == BY_RANGE) part = narrowed(part, i, chosen->along[i].chosen);
    return part;
}

dimensions selected_size(const selection *chosen) {
    dimensions size = matrix_dimensions(1, 1);
    for (size_t i = 0; i < chosen->count; ++i) size.of[i] = chosen->along[i].chosen.count;
    return size;
}

/* The subscript's indices from 0, as a temporary that lies along its dimension. */
static device_array places_along(const mex_call *call, const selection *chosen, size_t dimension) {
    const subscript *one = &chosen->along[dimension];
    const dimensions size = line_dimensions(dimension, one->chosen.count);
    if (one->kind == BY_LIST) return with_size(call, one->elements, size);
    const device_array places = create_sized(call, size, INDEX_TYPE);
    view out;
    view_array(&out, places);
    check_status(call, blasgpu_range(call->context, (double)one->chosen.first,
                                     (double)one->chosen.step, &out.core));
    return places;
}

/* The core follows one list at a time. So several become one, of the places in the whole array. */
static device_array linear_places(const mex_call *call, dimensions whole, const selection *chosen) {
    device_array places = places_along(call, chosen, chosen->count - 1);
    for (size_t i = chosen->count - 1; i-- > 0;) {
        const device_array starts =
            map_with(call, places, BLASGPU_MULTIPLY, (double)whole.of[i], INDEX_TYPE);
        const device_array offsets = places_along(call, chosen, i);
        dimensions size = dimensions_of(starts);
        size.of[i] = elements_in(offsets);
        places = create_sized(call, size, INDEX_TYPE);
        map_arrays(call, BLASGPU_ADD, starts, &offsets, places);
    }
    return as_column(call, places);
}

static size_t listed_dimension(const selection *chosen) {
    size_t i = 0;
    while (chosen->along[i].kind != BY_LIST) ++i;
    return i;
}

/* take and put have the same parameters, and want one rank for all their arrays. */
typedef blasgpu_status (*indexed_copy)(blasgpu_context *, const blasgpu_view *, int,
                                       const blasgpu_view *, int, const blasgpu_view *);

static void copy_by_places(const mex_call *call, indexed_copy copy, window from, size_t dimension,
                           device_array places, int promises, window to) {
    window indices = window_of(places);
    from.rank = indices.rank = to.rank = MAX_RANK + 1;
    view x, i, out;
    view_window(&x, from);
    view_window(&i, indices);
    view_window(&out, to);
    check_status(call, copy(call->context, &x.core, axis_of(dimension), &i.core,
                            BLASGPU_INDICES_IN_RANGE | promises, &out.core));
}

device_array take_along(const mex_call *call, window source, size_t dimension, device_array places,
                        dimensions size) {
    const device_array out = create_sized(call, size, source.type);
    if (!is_empty(out))
        copy_by_places(call, blasgpu_take, source, dimension, places, 0, window_of(out));
    return out;
}

static device_array copy_of_selection(const mex_call *call, device_array array,
                                      const selection *chosen) {
    const dimensions size = selected_size(chosen);
    const size_t lists = count_of_kind(chosen, BY_LIST);
    if (lists == 0) {
        const device_array out = create_sized(call, size, array.type);
        copy_window(call, window_of(out), within_ranges(array, chosen));
        return out;
    }
    if (lists == 1) {
        const size_t dimension = listed_dimension(chosen);
        return take_along(call, within_ranges(array, chosen), dimension,
                          places_along(call, chosen, dimension), size);
    }
    const device_array places = linear_places(call, dimensions_of(array), chosen);
    const window all = window_of(as_column(call, array));
    return with_size(call, take_along(call, all, 0, places, dimensions_of(places)), size);
}

device_array take_selection(const mex_call *call, device_array array, const selection *chosen) {
    const device_array out = copy_of_selection(call, array, chosen);
    inherit_facts(out, array);
    return out;
}

void put_selection(const mex_call *call, device_array to, const selection *chosen,
                   device_array values) {
    const size_t lists = count_of_kind(chosen, BY_LIST);
    int promises = BLASGPU_INDICES_DISTINCT;
    for (size_t i = 0; i < chosen->count; ++i)
        if (!chosen->along[i].is_distinct) promises = 0;
    if (count_in(selected_size(chosen)) == 0) return;

    if (lists == 0) {
        copy_window(call, within_ranges(to, chosen), window_of(values));
    } else if (lists == 1) {
        const size_t dimension = listed_dimension(chosen);
        copy_by_places(call, blasgpu_put, window_of(values), dimension,
                       places_along(call, chosen, dimension), promises, within_ranges(to, chosen));
    } else {
        const device_array places = linear_places(call, dimensions_of(to), chosen);
        copy_by_places(call, blasgpu_put, window_of(as_column(call, values)), 0, places, promises,
                       window_of(as_column(call, to)));
    }
}
