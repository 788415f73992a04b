/* Making and solving with triangular matrices. */
#ifndef BLASGPU_MEX_TRIANGLES_H
#define BLASGPU_MEX_TRIANGLES_H

#include "runtime/views.h"

/* A temporary a \ b, in a's type. `uplo` names the triangle of a's block, before any transpose. */
PRIVATE device_array substitute(const mex_call *call, device_array a, blasgpu_uplo uplo,
                                device_array b);

/* A temporary like triu(matrix, diagonal) or tril(matrix, diagonal). */
PRIVATE device_array copy_triangle(const mex_call *call, device_array matrix, structure side,
                                   int64_t diagonal);

#endif
