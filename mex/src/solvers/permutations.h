/* A permutation p is a vector of indices from 1, which stays on the host, where it can index. */
#ifndef BLASGPU_MEX_PERMUTATIONS_H
#define BLASGPU_MEX_PERMUTATIONS_H

#include "runtime/transfer.h"

/* For which A(p, :) = L * U, where A has that many rows. It waits. */
PRIVATE mxArray *permutation_from(const mex_call *call, device_array pivots, size_t rows);

/* I(p, :), or I(:, p) if `by_columns`, in double precision. The first is Octave's own kind of
 * permutation matrix, which takes no room. */
PRIVATE mxArray *host_permutation_matrix(mxArray *p, int by_columns);
PRIVATE device_array permutation_matrix(const mex_call *call, const mxArray *p, int by_columns);

/* A temporary X, for which X(p, :) = matrix. */
PRIVATE device_array scatter_rows(const mex_call *call, device_array matrix, const mxArray *p);

#endif
