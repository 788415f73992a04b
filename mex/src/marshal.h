/* Reading and checking arguments. Each reader fails with the argument's name. */
#ifndef BLASGPU_MEX_MARSHAL_H
#define BLASGPU_MEX_MARSHAL_H

#include "storage.h"

typedef struct scalar {
    double real;
    double imaginary;
} scalar;

static inline int is_zero(scalar number) { return number.real == 0 && number.imaginary == 0; }

/* A real routine reads only the first part. */
typedef union core_scalar {
    float as_float[2];
    double as_double[2];
} core_scalar;

PRIVATE core_scalar in_precision(scalar number, float_type type);

/* Of a matrix, or of each page of an array. */
typedef struct shape {
    size_t rows;
    size_t columns;
} shape;

static inline size_t count_of(shape array) { return array.rows * array.columns; }

/* Checks for one full, numeric or logical element. `wanted` describes it in a message. */
PRIVATE void require_number(argument arg, const char *wanted);

/* A real or complex scalar of any numeric class, or a logical one. */
PRIVATE scalar read_scalar(argument arg);

/* A row of characters. Release it with mxFree. */
PRIVATE char *read_text(argument arg);

/* These two check that the array is full, and numeric or logical. They touch no element. */
PRIVATE shape read_matrix(argument arg);
PRIVATE shape read_pages(argument arg);

/* Counts dimensions from 0, and gives 1 beyond the last. */
PRIVATE size_t extent_of(const mxArray *array, size_t dimension);

#endif
