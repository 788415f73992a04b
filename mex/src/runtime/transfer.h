/* Moving elements between MATLAB's arrays and the device. */
#ifndef BLASGPU_MEX_TRANSFER_H
#define BLASGPU_MEX_TRANSFER_H

#include "runtime/arguments.h"

/* The argument's own device array, or a temporary one with its values. A reader of arguments.h must
 * have checked the argument. */
PRIVATE device_array on_device(argument arg);
PRIVATE mxArray *on_host(const mex_call *call, device_array array);

/* Of a square matrix in host memory. It stops at the first element that settles the matter. */
PRIVATE structure structure_of(const char *data, size_t order, float_type type);

#endif
