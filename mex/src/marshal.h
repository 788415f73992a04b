/* From mxArrays to what the core takes, and back. Each reader fails with the argument's name. */
#ifndef BLASGPU_MEX_MARSHAL_H
#define BLASGPU_MEX_MARSHAL_H

#include "call.h"

/* A full, real, column-major matrix with no padding. */
typedef struct matrix {
    size_t rows;
    size_t columns;
    const mxArray *array;
} matrix;

/* Elements as the host stores them. `data` may be NULL when there are none. */
typedef struct elements {
    const void *data;
    blasgpu_type type;
} elements;

/* 0, any other number, or one of the letters N, T and C. */
PRIVATE blasgpu_transpose read_transpose(argument arg);

/* A real scalar of any numeric class, or a logical one. */
PRIVATE double read_real_scalar(argument arg);

/* A row of characters. Release it with mxFree. */
PRIVATE char *read_text(argument arg);

/* Checks the class and the rank, and touches no element. */
PRIVATE matrix read_real_matrix(argument arg);

/* Copies nothing: the core converts every class on the way in. */
PRIVATE elements borrow_elements(matrix source);

/* Leaves the elements uninitialised: zeroing a large result takes longer than computing it. */
PRIVATE mxArray *create_result(const mex_call *call, size_t rows, size_t columns,
                               blasgpu_type type);

#endif
