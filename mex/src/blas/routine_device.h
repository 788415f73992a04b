/* The arrays of a routine that has a blasgpu.array among its arguments. */
#ifndef BLASGPU_MEX_ROUTINE_DEVICE_H
#define BLASGPU_MEX_ROUTINE_DEVICE_H

#include "blas/routine_arguments.h"

PRIVATE void lend_device_arrays(routine_call *routine);
PRIVATE device_array finish_device_output(const routine_call *routine, const operand *output);

#endif
