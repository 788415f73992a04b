/* Making triangular and diagonal matrices. */
#ifndef BLASGPU_MEX_TRIANGLES_H
#define BLASGPU_MEX_TRIANGLES_H

#include "runtime/views.h"

/* Clears the rest of a temporary. */
PRIVATE void keep_triangle(const mex_call *call, device_array matrix, structure side,
                           int64_t diagonal);

/* A temporary like triu(matrix, diagonal) or tril(matrix, diagonal). */
PRIVATE device_array copy_triangle(const mex_call *call, device_array matrix, structure side,
                                   int64_t diagonal);

/* For a matrix that covers its block. Only a square one keeps the note, because another may be
 * reshaped into a square that is no triangle. */
PRIVATE void note_triangle(device_array matrix, structure side);

/* A temporary like diag(vector, diagonal). */
PRIVATE device_array diagonal_matrix(const mex_call *call, device_array vector, int64_t diagonal);

#endif
