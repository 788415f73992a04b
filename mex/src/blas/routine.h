/* The marshalling of every BLAS routine but ?gemm.
 *
 * The build generates routine_table.c, with one function for each routine. That lists the routine's
 * parameters, calls read_arguments and lend_arrays, passes the operands to the core, and gives its
 * status to return_results.
 */
#ifndef BLASGPU_MEX_ROUTINE_H
#define BLASGPU_MEX_ROUTINE_H

#include "blas/routine_arguments.h"

/* Gives each array its `data`, in the core's type. What the core writes is always new memory. */
PRIVATE void lend_arrays(routine_call *routine);

PRIVATE void return_results(routine_call *routine, blasgpu_status status);

#endif
