/* What the operators of blasgpu.array share. */
#ifndef BLASGPU_MEX_OPERATORS_H
#define BLASGPU_MEX_OPERATORS_H

#include "elementwise.h"

/* A blasgpu.array, or a full host array that is single, double or logical. */
PRIVATE argument operand_at(const mex_call *call, int position, const char *name);

/* As in MATLAB, single wins over double, and complex over real. */
PRIVATE float_type common_type(argument a, argument b);

/* A host scalar becomes the weight, and so needs no memory on the device. */
PRIVATE term term_of(argument arg);

/* `a` op `b` element by element, with MATLAB's expansion of single rows and columns. */
PRIVATE device_array apply_operator(blasgpu_operator op, argument a, argument b);

static inline void return_array(const mex_call *call, device_array array) {
    call->outputs[0] = object_for(call, array);
}

/* A matrix in the terms of BLAS, which has no flag that only conjugates. So where
 * `conjugates_rest` is set, a routine must run on the conjugates of its other operands, and then
 * gives the conjugate of the result. */
typedef struct blas_matrix {
    const void *data;
    blasgpu_transpose transpose;
    int64_t rows; /* before op() */
    int64_t columns;
    int conjugates_rest;
} blas_matrix;

PRIVATE blas_matrix blas_form(device_array matrix);

/* In the type of the matrix, which must not be empty. */
PRIVATE device_array matrix_times_column(const mex_call *call, device_array matrix,
                                         device_array column);

/* Completes a description with its factors and a dense result, and runs it. */
PRIVATE void multiply_arrays(const mex_call *call, blasgpu_gemm_desc problem, device_array a,
                             device_array b, device_array d);

#endif
