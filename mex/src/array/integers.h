/* Arithmetic with an operand of an integer class, whose result rounds to that class and stops at
 * its limits. */
#ifndef BLASGPU_MEX_INTEGERS_H
#define BLASGPU_MEX_INTEGERS_H

#include "array/operands.h"

PRIVATE device_array combine_integers(blasgpu_operator op, argument a, argument b);

/* Leaves the call to the host unless a double holds each value of the argument. That waits for
 * 64-bit integers. */
PRIVATE void require_exact_doubles(argument arg);

#endif
