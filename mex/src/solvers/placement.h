/* Where a solver works. Its steps are written once, over device arrays. For host operands, those
 * are on the GPU if that pays and they fit, and in host memory otherwise. */
#ifndef BLASGPU_MEX_PLACEMENT_H
#define BLASGPU_MEX_PLACEMENT_H

#include "array/operands.h"

/* The call with its place chosen, for `count` problems. Each factors a matrix of that size, and has
 * about `columns` further columns, such as those of B. */
PRIVATE mex_call place_call(const mex_call *call, shape size, double columns, double count,
                            element_type type);
PRIVATE void destroy_cpu_context(void);

/* The operand's values in the call's place. They may be the user's own, so never write to them. */
PRIVATE device_array placed_operand(const mex_call *placed, argument arg);

/* Sets the first outputs: to blasgpu.arrays if any argument is one, and else to host arrays. */
PRIVATE void return_placed(const mex_call *placed, int count, const device_array *results);

#endif
