/* The core's solvers in any type. Each works in place, on temporaries that are stored by columns,
 * and none waits. A `count` is that of the matrices, which stand side by side in each array. */
#ifndef BLASGPU_MEX_LAPACK_H
#define BLASGPU_MEX_LAPACK_H

#include "runtime/views.h"

/* Pivots and `info` are int64_t, in the room of doubles. This waits for them. */
PRIVATE const int64_t *fetch_integers(const mex_call *call, device_array integers);
/* For a capture, which cannot wait for `info`: makes all of `answer` NaN unless that is 0. */
PRIVATE void spoil_on_failure(const mex_call *call, device_array answer, device_array info);

/* Gives the pivots. */
PRIVATE device_array lu_factor(const mex_call *call, device_array a, size_t count);
PRIVATE void lu_solve(const mex_call *call, device_array a, device_array pivots,
                      blasgpu_transpose op, device_array b, size_t count);
/* These two give `info`. */
PRIVATE device_array lu_invert(const mex_call *call, device_array a, device_array pivots);
PRIVATE device_array cholesky_factor(const mex_call *call, device_array a, blasgpu_uplo uplo);
PRIVATE void cholesky_solve(const mex_call *call, device_array lower, device_array b);

/* Gives the reflectors' factors, tau. */
PRIVATE device_array qr_factor(const mex_call *call, device_array a, size_t count);
/* b = op(Q) b */
PRIVATE void qr_apply(const mex_call *call, device_array a, device_array tau, blasgpu_transpose op,
                      device_array b, size_t count);
/* The first columns of `q` hold the reflectors. */
PRIVATE void qr_form(const mex_call *call, device_array q, device_array tau);

/* A temporary a \ b, in a's type. Unlike the others, it takes any view of a block. `uplo` names the
 * triangle of a's block, before any transpose. */
PRIVATE device_array substitute(const mex_call *call, device_array a, blasgpu_uplo uplo,
                                device_array b);

#endif
