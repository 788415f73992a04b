/* Finding, making and solving with triangular matrices. */
#ifndef BLASGPU_MEX_TRIANGLES_H
#define BLASGPU_MEX_TRIANGLES_H

#include "operators.h"

/* Of a square matrix in host memory. It stops at the first element that settles the matter. */
PRIVATE structure structure_of(const char *data, size_t order, float_type type);

/* Overwrites the dense `x` with op(A) \ x. */
PRIVATE void substitute(const mex_call *call, blas_matrix a, blasgpu_uplo uplo, device_array x);

/* A temporary like triu(matrix, diagonal) or tril(matrix, diagonal). */
PRIVATE device_array copy_triangle(const mex_call *call, device_array matrix, structure side,
                                   int64_t diagonal);

#endif
