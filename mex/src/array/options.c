#include "array/options.h"

#include "runtime/flags.h"

#include <string.h>

int is_word(argument arg, const char *word) {
    if (arg.value == NULL || arg.device != NULL || !is_text(arg)) return 0;
    arg = with_string_as_char(arg);
    return extent_of(arg, 0) == 1 && strcmp(read_text(arg), word) == 0;
}

unsigned take_words(const mex_call *call, int *count, const char *const *words) {
    unsigned found = 0;
    for (; *count > 1; --*count) {
        const argument last = argument_at(call, *count, "the option");
        int i = 0;
        while (words[i] != NULL && !is_word(last, words[i])) ++i;
        if (words[i] == NULL) break;
        found |= 1u << i;
    }
    return found;
}

argument last_option(const mex_call *call, int count, int position) {
    if (count > position) leave_to_host(call);
    return count == position ? argument_at(call, position, "dim") : no_operand(call);
}

static size_t dimension_from(argument arg, int64_t number) {
    if (number < 1) fail_argument(arg, ID_VALUE, "must name dimensions from 1");
    return least((size_t)number - 1, MAX_RANK);
}

size_t read_dimension(argument arg, dimensions size) {
    return arg.value == NULL ? first_long_dimension(size) : dimension_from(arg, read_integer(arg));
}

int names_several_dimensions(argument arg) {
    return arg.value != NULL && (is_word(arg, "all") || element_count(arg) > 1);
}

dimensions reduced_size(argument arg, dimensions size) {
    if (is_word(arg, "all")) return matrix_dimensions(1, 1);
    if (!names_several_dimensions(arg)) {
        const size_t dimension = read_dimension(arg, size);
        if (dimension < MAX_RANK) size.of[dimension] = 1;
        return size;
    }
    const integer_list named = read_integers(arg);
    for (size_t i = 0; i < named.count; ++i) {
        const size_t dimension = dimension_from(arg, named.values[i]);
        if (dimension < MAX_RANK) size.of[dimension] = 1;
    }
    return size;
}

integer_list read_integers(argument vector) {
    integer_list list;
    list.count = vector_length(vector, read_matrix(vector));
    require_real(vector);
    if (list.count > BLASGPU_MAX_RANK)
        fail_argument(vector, ID_SHAPE, "must have at most %d elements", BLASGPU_MAX_RANK);
    const double *values = read_doubles(vector);
    for (size_t i = 0; i < list.count; ++i) {
        if (!is_whole(values[i]))
            fail_argument(vector, ID_VALUE, "must be a whole number, but it is %.15g", values[i]);
        list.values[i] = (int64_t)values[i];
    }
    return list;
}

dimensions listed_dimensions(const mex_call *call, const integer_list *extents) {
    mwSize each[BLASGPU_MAX_RANK] = {0};
    for (size_t i = 0; i < extents->count; ++i)
        each[i] = extents->values[i] > 0 ? (mwSize)extents->values[i] : 0;
    if (extents->count == 1) each[1] = each[0];
    return read_dimensions(call, extents->count > 2 ? extents->count : 2, each);
}

dimensions read_size(const mex_call *call, int first, int last) {
    if (last < first) return matrix_dimensions(1, 1);
    if (last - first >= BLASGPU_MAX_RANK)
        fail(call, ID_SHAPE, "too many sizes (%d)", last - first + 1);
    integer_list extents = {.count = 0};
    if (first == last)
        extents = read_integers(argument_at(call, first, "size"));
    else
        for (int i = first; i <= last; ++i)
            extents.values[extents.count++] = read_integer(argument_at(call, i, "size"));
    return listed_dimensions(call, &extents);
}
