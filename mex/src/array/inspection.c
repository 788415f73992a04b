#include "array/inspection.h"

#include <math.h>

static int is_unsigned(element_type type) {
    const blasgpu_type id = type.integer;
    return id == BLASGPU_TYPE_BOOL || id == BLASGPU_TYPE_U8 || id == BLASGPU_TYPE_U16 ||
           id == BLASGPU_TYPE_U32 || id == BLASGPU_TYPE_U64;
}

int has_no_negatives(device_array array) {
    return array.block->known.has_no_negatives || is_unsigned(array.type);
}

int is_never_negative(argument arg) {
    if (arg.device != NULL) return has_no_negatives(*arg.device);
    return is_scalar(arg) && !is_complex(arg) && read_scalar(arg).real >= 0;
}

void inherit_facts(device_array array, device_array source) {
    array.block->known.has_no_negatives = has_no_negatives(source);
    array.block->known.index_bound = source.block->known.index_bound;
}

double reduced_number(const mex_call *call, blasgpu_reduction op, device_array array) {
    double number = 0;
    download(call, &number, reduce(call, op, array, NULL, (shape){1, 1}, REAL_DOUBLE));
    return number;
}

size_t count_nonzeros(const mex_call *call, device_array array) {
    facts *known = &array.block->known;
    if (!known->is_counted && !is_empty(array))
        known->nonzeros = (size_t)reduced_number(call, BLASGPU_COUNT, array);
    known->is_counted = 1;
    return known->nonzeros;
}

int has_values_below(const mex_call *call, device_array real, double bound) {
    if (has_no_negatives(real) || is_empty(real)) return 0;
    const double smallest = reduced_number(call, BLASGPU_SMALLEST_NUMBER, real);
    real.block->known.has_no_negatives = !(smallest < 0);
    return smallest < bound;
}

int has_nan(argument arg) {
    if (own_type(arg).integer) return 0;
    if (is_host_scalar(arg))
        return isnan(read_scalar(arg).real) || isnan(read_scalar(arg).imaginary);
    return isnan(reduced_number(arg.call, BLASGPU_NORM_INF, in_own_type(arg)));
}

survey survey_of(const mex_call *call, device_array real_and_not_empty) {
    const device_array x = real_and_not_empty;
    const size_t count = x.type.integer ? 2 : 3;
    const device_array found = create_matrix(call, (shape){1, count}, REAL_DOUBLE);
    reduce_into(call, BLASGPU_SMALLEST_NUMBER, x, NULL, page_of(found, 0, count));
    reduce_into(call, BLASGPU_LARGEST_NUMBER, x, NULL, page_of(found, 1, count));
    if (!x.type.integer)
        reduce_into(call, BLASGPU_COUNT, map_with(call, x, BLASGPU_REMAINDER, 1, x.type), NULL,
                    page_of(found, 2, count));
    double numbers[3] = {0, 0, 0};
    download(call, numbers, found);
    return (survey){numbers[0], numbers[1], numbers[2]};
}
