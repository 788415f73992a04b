/* How close a triangular matrix on the device is to a singular one. */
#ifndef BLASGPU_MEX_CONDITION_H
#define BLASGPU_MEX_CONDITION_H

#include "runtime/device_array.h"

#include <float.h>

static inline double epsilon_of(float_type type) {
    return type.is_single ? FLT_EPSILON : DBL_EPSILON;
}

/* In the 1-norm, for a dense matrix whose other triangle is zero. It waits, but of a large matrix
 * only vectors come to the host. The estimate is rough where it gives no reason to warn. */
PRIVATE condition estimate_condition(const mex_call *call, device_array matrix, blasgpu_uplo uplo);

#endif
