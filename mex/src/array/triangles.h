/* Making triangular matrices. */
#ifndef BLASGPU_MEX_TRIANGLES_H
#define BLASGPU_MEX_TRIANGLES_H

#include "runtime/views.h"

/* Clears the rest of a temporary that is stored by columns. */
PRIVATE void keep_triangle(const mex_call *call, device_array matrix, structure side,
                           int64_t diagonal);

/* A temporary like triu(matrix, diagonal) or tril(matrix, diagonal). */
PRIVATE device_array copy_triangle(const mex_call *call, device_array matrix, structure side,
                                   int64_t diagonal);

#endif
