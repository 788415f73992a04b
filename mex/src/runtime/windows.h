/* Sizes in all dimensions, and evenly spaced parts of device arrays. */
#ifndef BLASGPU_MEX_WINDOWS_H
#define BLASGPU_MEX_WINDOWS_H

#include "runtime/device_array.h"

/* Every dimension is filled in, so the last ones are usually 1. */
typedef struct dimensions {
    size_t of[MAX_RANK];
} dimensions;

/* Fails for more than MAX_RANK, not counting last ones that are 1. */
PRIVATE dimensions read_dimensions(const mex_call *call, size_t rank, const mwSize *extents);
PRIVATE dimensions dimensions_of(device_array array);
PRIVATE dimensions matrix_dimensions(size_t rows, size_t columns);
/* Of a vector that lies along that dimension, which counts from 0. */
PRIVATE dimensions line_dimensions(size_t dimension, size_t length);

PRIVATE size_t count_in(dimensions size);
PRIVATE int are_same_dimensions(dimensions one, dimensions other);
/* The first that is not 1, or else 0. */
PRIVATE size_t first_long_dimension(dimensions size);
/* Whether exactly one is not 1. */
PRIVATE int is_line(dimensions size);
/* Whether it is 0 x 0, as [] is. */
PRIVATE int is_blank(dimensions size);
/* With the extents that are not 1 in front. */
PRIVATE dimensions squeezed(dimensions size);

/* A temporary, whose elements are not set. */
PRIVATE device_array create_sized(const mex_call *call, dimensions size, element_type type);
PRIVATE void set_dimensions(const mex_call *call, device_array *dense, dimensions size);

typedef struct range {
    size_t first; /* from 0 */
    int64_t step;
    size_t count;
} range;

static inline range whole_range(size_t count) { return (range){0, 1, count}; }

/* repmat needs two for each dimension. */
enum { MAX_AXES = 2 * MAX_RANK };

/* Elements of an array that the call holds, with any step in each dimension. */
typedef struct window {
    char *data;
    element_type type;
    int is_conjugated;
    size_t rank; /* the extents from here on are 1 */
    size_t extents[MAX_AXES];
    int64_t steps[MAX_AXES];
} window;

PRIVATE window window_of(device_array array);
PRIVATE window narrowed(window whole, size_t dimension, range chosen);
PRIVATE window reversed(window whole, size_t dimension);
/* Part 0 of complex numbers is the real one. It ignores a conjugation. */
PRIVATE window complex_part(window whole, size_t part);

#endif
