#include "runtime/windows.h"

#include <string.h>

dimensions read_dimensions(const mex_call *call, size_t rank, const mwSize *extents) {
    device_array model;
    set_extents(call, &model, rank, extents);
    return dimensions_of(model);
}

dimensions dimensions_of(device_array array) {
    dimensions size;
    for (size_t i = 0; i < MAX_RANK; ++i)
        size.of[i] = i < array.rank ? (size_t)array.extents[i] : 1;
    return size;
}

dimensions line_dimensions(size_t dimension, size_t length) {
    dimensions size;
    for (size_t i = 0; i < MAX_RANK; ++i) size.of[i] = i == dimension ? length : 1;
    return size;
}

dimensions matrix_dimensions(size_t rows, size_t columns) {
    dimensions size = line_dimensions(0, rows);
    size.of[1] = columns;
    return size;
}

size_t count_in(dimensions size) {
    size_t count = 1;
    for (size_t i = 0; i < MAX_RANK; ++i) count *= size.of[i];
    return count;
}

int are_same_dimensions(dimensions one, dimensions other) {
    return memcmp(one.of, other.of, sizeof one.of) == 0;
}

size_t first_long_dimension(dimensions size) {
    for (size_t i = 0; i < MAX_RANK; ++i)
        if (size.of[i] != 1) return i;
    return 0;
}

int is_line(dimensions size) {
    size_t long_ones = 0;
    for (size_t i = 0; i < MAX_RANK; ++i) long_ones += size.of[i] != 1;
    return long_ones == 1;
}

int is_blank(dimensions size) { return are_same_dimensions(size, matrix_dimensions(0, 0)); }

dimensions squeezed(dimensions size) {
    dimensions kept = matrix_dimensions(1, 1);
    size_t count = 0;
    for (size_t i = 0; i < MAX_RANK; ++i)
        if (size.of[i] != 1) kept.of[count++] = size.of[i];
    return kept;
}

static void list_extents(dimensions size, mwSize extents[MAX_RANK]) {
    for (size_t i = 0; i < MAX_RANK; ++i) extents[i] = (mwSize)size.of[i];
}

device_array create_sized(const mex_call *call, dimensions size, element_type type) {
    mwSize extents[MAX_RANK];
    list_extents(size, extents);
    return create_array(call, MAX_RANK, extents, type);
}

void set_dimensions(const mex_call *call, device_array *dense, dimensions size) {
    mwSize extents[MAX_RANK];
    list_extents(size, extents);
    result_bytes(call, MAX_RANK, extents, dense->type); /* An empty array can ask for any size. */
    set_extents(call, dense, MAX_RANK, extents);
}

window window_of(device_array array) {
    window whole = {.data = array.data,
                    .type = array.type,
                    .is_conjugated = array.is_conjugated,
                    .rank = array.rank,
                    .steps = {array.row_step, array.column_step}};
    for (size_t i = 0; i < MAX_AXES; ++i)
        whole.extents[i] = i < array.rank ? (size_t)array.extents[i] : 1;
    size_t step = page_step_of(array);
    for (size_t i = 2; i < array.rank; ++i) {
        whole.steps[i] = (int64_t)step;
        step *= whole.extents[i];
    }
    return whole;
}

window narrowed(window whole, size_t dimension, range chosen) {
    const int64_t offset = (int64_t)chosen.first * whole.steps[dimension];
    if (chosen.count > 0) whole.data += offset * (int64_t)element_size(whole.type);
    whole.extents[dimension] = chosen.count;
    if (chosen.count > 1) whole.steps[dimension] *= chosen.step;
    if (whole.rank <= dimension) whole.rank = dimension + 1;
    return whole;
}

window reversed(window whole, size_t dimension) {
    const size_t count = whole.extents[dimension];
    return count == 0 ? whole : narrowed(whole, dimension, (range){count - 1, -1, count});
}

window complex_part(window whole, size_t part) {
    whole.type.is_complex = whole.is_conjugated = 0;
    whole.data += part * element_size(whole.type);
    for (size_t i = 0; i < whole.rank; ++i) whole.steps[i] *= 2;
    return whole;
}
