/* Square matrices, factored in the way that their values allow. */
#ifndef BLASGPU_MEX_FACTORED_H
#define BLASGPU_MEX_FACTORED_H

#include "solvers/lapack.h"

typedef enum method { METHOD_TRIANGLE, METHOD_CHOLESKY, METHOD_LU } method;

typedef struct factored {
    method method;
    size_t count;         /* of the matrices, which stand side by side */
    device_array matrix;  /* as it was given */
    device_array factors; /* in the type of the work. A triangle is its own factor */
    device_array pivots;  /* of LU */
    blasgpu_uplo uplo;    /* of a triangle's block, before any transpose */
} factored;

/* Both leave `matrix` as it is, which must not be empty. */
PRIVATE factored factor_by_lu(const mex_call *call, device_array matrix, size_t count,
                              element_type type);
/* Chooses as MATLAB does, for which it waits. A batch gets LU, and so does any matrix in a capture
 * that is not known to be triangular. */
PRIVATE factored factor_square(const mex_call *call, device_array matrix, size_t count,
                               element_type type);

/* A temporary A \ b, or A' \ b if `is_adjoint`. */
PRIVATE device_array solve_with(const mex_call *call, const factored *a, device_array b,
                                int is_adjoint);

/* The matrix that the block holds, read column by column. */
PRIVATE device_array as_stored(device_array square);

#endif
