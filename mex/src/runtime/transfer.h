/* Moving elements between MATLAB's arrays and the device. */
#ifndef BLASGPU_MEX_TRANSFER_H
#define BLASGPU_MEX_TRANSFER_H

#include "runtime/arguments.h"

/* The argument's own device array, or a temporary one with its values. A reader of arguments.h must
 * have checked the argument. */
PRIVATE device_array on_device(argument arg);
/* Likewise, but it notes whether a matrix is triangular, which a capture cannot wait to find out.
 */
PRIVATE device_array on_device_to_stay(argument arg);
/* A temporary with the values that a function of the host gave. */
PRIVATE device_array result_on_device(const mex_call *call, const mxArray *value);
PRIVATE mxArray *on_host(const mex_call *call, device_array array);

#endif
