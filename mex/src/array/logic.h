/* The operators that give logicals. */
#ifndef BLASGPU_MEX_LOGIC_H
#define BLASGPU_MEX_LOGIC_H

#include "array/operands.h"

/* `b` is left out for an operator of one input. */
PRIVATE device_array test_operands(blasgpu_operator op, argument a, argument b);

#endif
