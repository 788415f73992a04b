#include "array/subscripts.h"

#include "array/inspection.h"
#include "array/options.h"

static void check_index(argument arg, double index) {
    if (!is_whole(index) || index < 1)
        fail_argument(arg, ID_VALUE, "must hold whole numbers from 1, but it has %.15g", index);
}

subscript range_subscript(range chosen) {
    subscript made = {.kind = BY_RANGE, .chosen = chosen, .is_distinct = 1};
    if (chosen.count > 0)
        made.reach =
            chosen.first + 1 + (chosen.step > 0 ? (chosen.count - 1) * (size_t)chosen.step : 0);
    made.size = matrix_dimensions(chosen.count, 1);
    return made;
}

subscript mask_subscript(device_array mask) {
    return (subscript){
        .kind = BY_MASK, .elements = mask, .is_distinct = 1, .reach = elements_in(mask)};
}

static dimensions size_for_mask(dimensions mask, size_t count) {
    if (count_in(mask) == 1) return matrix_dimensions(count, count);
    return line_dimensions(is_line(mask) ? first_long_dimension(mask) : 0, count);
}

/* ---- On the host ---- */

static subscript from_host_places(const mex_call *call, const int64_t *places, size_t count) {
    if (count == 0) return range_subscript(whole_range(0));
    const int64_t step = count > 1 ? places[1] - places[0] : 1;
    int is_even = step != 0, is_rising = 1;
    int64_t largest = places[0];
    for (size_t i = 1; i < count; ++i) {
        is_even &= places[i] - places[i - 1] == step;
        is_rising &= places[i] > places[i - 1];
        if (places[i] > largest) largest = places[i];
    }
    if (is_even) return range_subscript((range){(size_t)places[0], step, count});
    const subscript list = {.kind = BY_LIST,
                            .chosen = whole_range(count),
                            .elements = create_matrix(call, (shape){count, 1}, INDEX_TYPE),
                            .is_distinct = is_rising,
                            .reach = (size_t)largest + 1};
    overwrite(call, list.elements, places);
    return list;
}

static subscript from_host_mask(argument arg) {
    const size_t length = element_count(arg);
    const char *truths = borrow_elements(arg.value).data;
    size_t count = 0;
    for (size_t i = 0; i < length; ++i) count += truths[i] != 0;
    int64_t *places = mxMalloc((count + 1) * sizeof *places), *next = places;
    for (size_t i = 0; i < length; ++i)
        if (truths[i]) *next++ = (int64_t)i;
    subscript made = from_host_places(arg.call, places, count);
    made.size = size_for_mask(argument_dimensions(arg), count);
    return made;
}

static int is_known_range(argument arg, host_range *found) {
    if (!is_scalar(arg)) return arg.call->as_range != NULL && arg.call->as_range(arg.value, found);
    const double index = read_scalar(arg).real;
    *found = (host_range){index, 1, index};
    return 1;
}

static subscript from_host_numbers(argument arg) {
    const size_t count = element_count(arg);
    host_range evenly;
    if (count > 0 && is_known_range(arg, &evenly) && is_whole(evenly.step) && evenly.step != 0) {
        check_index(arg, evenly.first);
        check_index(arg, evenly.last);
        return range_subscript((range){(size_t)evenly.first - 1, (int64_t)evenly.step, count});
    }
    const double *indices = read_doubles(arg);
    int64_t *places = mxMalloc((count + 1) * sizeof *places);
    for (size_t i = 0; i < count; ++i) {
        check_index(arg, indices[i]);
        places[i] = (int64_t)indices[i] - 1;
    }
    return from_host_places(arg.call, places, count);
}

/* ---- On the device ---- */

static subscript from_device_numbers(argument arg, size_t extent) {
    const device_array indices = *arg.device;
    if (is_empty(indices)) return range_subscript(whole_range(0));
    size_t *bound = &indices.block->known.index_bound;
    if (*bound == 0 || *bound > extent) {
        const survey found = survey_of(arg.call, indices);
        if (found.fractions > 0) fail_argument(arg, ID_VALUE, "must hold whole numbers");
        check_index(arg, found.smallest);
        check_index(arg, found.largest);
        *bound = (size_t)found.largest;
    }
    return (subscript){.kind = BY_LIST,
                       .chosen = whole_range(elements_in(indices)),
                       .elements = map_with(arg.call, indices, BLASGPU_SUBTRACT, 1, INDEX_TYPE),
                       .is_distinct = elements_in(indices) == 1,
                       .reach = *bound};
}

subscript read_subscript(argument arg, size_t extent) {
    if (is_word(arg, ":")) {
        subscript all = range_subscript(whole_range(extent));
        all.is_colon = 1;
        return all;
    }
    read_pages(arg);
    require_real(arg);
    if (is_logical(arg)) {
        if (arg.device == NULL) return from_host_mask(arg);
        /* Whether so long a mask reaches too far depends on its last elements. */
        if (element_count(arg) > extent) leave_to_host(arg.call);
        return mask_subscript(*arg.device);
    }
    subscript made = arg.device == NULL ? from_host_numbers(arg) : from_device_numbers(arg, extent);
    made.size = argument_dimensions(arg);
    return made;
}

device_array find_places(const mex_call *call, device_array array, size_t count) {
    const device_array places = create_matrix(call, (shape){count, 1}, INDEX_TYPE);
    if (count == 0) return places;
    window column = window_of(places);
    column.rank = 1;
    view x, out;
    view_array(&x, array);
    view_window(&out, column);
    check_status(call, blasgpu_find(call->context, &x.core, &out.core));
    return places;
}

void list_mask(const mex_call *call, subscript *masked) {
    const device_array mask = masked->elements;
    const size_t count = count_nonzeros(call, mask);
    masked->kind = BY_LIST;
    masked->chosen = whole_range(count);
    masked->elements = find_places(call, mask, count);
    masked->size = size_for_mask(dimensions_of(mask), count);
}

device_array counted_from_one(const mex_call *call, device_array places, size_t bound) {
    const device_array indices = map_with(call, places, BLASGPU_ADD, 1, REAL_DOUBLE);
    indices.block->known = (facts){.has_no_negatives = 1, .index_bound = bound};
    return indices;
}
