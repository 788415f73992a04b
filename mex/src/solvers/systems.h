/* A \ B, for one system or many. */
#ifndef BLASGPU_MEX_SYSTEMS_H
#define BLASGPU_MEX_SYSTEMS_H

#include "runtime/views.h"

/* `a` and `b` each hold `count` matrices side by side, none empty, and so does the result. It warns
 * as the host would, unless the caller takes `rconds`, of which there is one for each matrix. */
PRIVATE device_array solve_systems(const mex_call *call, device_array a, device_array b,
                                   size_t count, const double **rconds);

/* For a real operator on a complex matrix. The first gives real and imaginary parts as columns by
 * turns, and the second makes such columns complex again. */
PRIVATE device_array split_columns(const mex_call *call, device_array complex_matrix);
PRIVATE device_array join_columns(const mex_call *call, device_array real_matrix);

#endif
