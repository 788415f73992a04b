/* Moving elements between MATLAB's arrays and the device. */
#ifndef BLASGPU_MEX_TRANSFER_H
#define BLASGPU_MEX_TRANSFER_H

#include "runtime/arguments.h"

/* The argument's own device array, or a temporary one with its values. A reader of arguments.h must
 * have checked the argument. */
PRIVATE device_array in_own_type(argument arg);
/* Likewise, but integers and logicals become doubles. */
PRIVATE device_array on_device(argument arg);
/* Like in_own_type, but it notes whether a matrix is triangular, which a capture cannot wait to
 * find out. */
PRIVATE device_array on_device_to_stay(argument arg);
/* Whether it is a matrix that Octave keeps in a short form: "diagonal" or "permutation". */
PRIVATE int is_stored_as(argument arg, const char *kind);
/* Of a scalar on the host, as view_number gives it, but exact even beyond what a double holds. */
PRIVATE void view_host_scalar(view *made, argument arg);
/* A temporary with the values that a function of the host gave. */
PRIVATE device_array result_on_device(const mex_call *call, const mxArray *value);
/* The values of a real argument, on the host until the call ends. They may be its own. */
PRIVATE const double *read_doubles(argument arg);
PRIVATE mxArray *on_host(const mex_call *call, device_array array);

#endif
