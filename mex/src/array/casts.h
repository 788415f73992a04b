/* Conversions among the classes, and between real and complex. */
#ifndef BLASGPU_MEX_CASTS_H
#define BLASGPU_MEX_CASTS_H

#include "array/operands.h"

/* As MATLAB converts: to the nearest integer that the type holds, or to true for all but 0. It
 * gives the array itself if that has the type. */
PRIVATE device_array converted(const mex_call *call, device_array array, element_type type);

/* Likewise for an argument, whose values expand to fill `to`. */
PRIVATE void convert_into(window to, argument arg);

#endif
