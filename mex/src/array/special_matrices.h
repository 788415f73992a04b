/* Octave's diagonal and permutation matrices as operands of *, \ and /. Their zeros are not stored,
 * so they spread no Inf or NaN, and a zero on the diagonal of a divisor gives 0. */
#ifndef BLASGPU_MEX_SPECIAL_MATRICES_H
#define BLASGPU_MEX_SPECIAL_MATRICES_H

#include "array/operands.h"

/* `array` times or over a scalar, where it may be such a matrix. */
PRIVATE device_array scaled(blasgpu_operator op, argument array, argument number);

/* `special` is a factor (for BLASGPU_MULTIPLY) or a divisor (for BLASGPU_DIVIDE). If it is such a
 * matrix and `other` is on the device, this returns the result to the user, and gives 1. */
PRIVATE int serve_special_matrix(blasgpu_operator op, argument special, argument other);

#endif
