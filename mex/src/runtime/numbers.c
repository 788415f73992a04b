#include "runtime/numbers.h"

#include <string.h>

#define COPY_PARTS(to_part, from_part)                                                             \
    for (size_t i = 0; i < count; ++i)                                                             \
    ((to_part *)to)[i * to_step] = (to_part)((const from_part *)from)[i * from_step]

void copy_parts(void *to, element_type to_type, size_t to_step, const void *from,
                element_type from_type, size_t from_step, size_t count) {
    if (to_type.is_single && from_type.is_single)
        COPY_PARTS(float, float);
    else if (to_type.is_single)
        COPY_PARTS(float, double);
    else if (from_type.is_single)
        COPY_PARTS(double, float);
    else
        COPY_PARTS(double, double);
}

void convert(void *to, element_type to_type, const void *from, element_type from_type,
             size_t count) {
    if (to_type.is_complex != from_type.is_complex) {
        memset(to, 0, count * element_size(to_type));
        copy_parts(to, to_type, 2, from, from_type, 1, count);
    } else if (to_type.is_single != from_type.is_single) {
        copy_parts(to, to_type, 1, from, from_type, 1, to_type.is_complex ? 2 * count : count);
    } else {
        memcpy(to, from, count * element_size(to_type));
    }
}
