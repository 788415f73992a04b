/* The operators of blasgpu.array that work element by element. */
#ifndef BLASGPU_MEX_ARITHMETIC_H
#define BLASGPU_MEX_ARITHMETIC_H

#include "array/operands.h"

/* `a` op `b`, for an operator that gives the kind of its inputs. */
PRIVATE device_array combine(blasgpu_operator op, argument a, argument b);

/* As in cuda_src/routines/operators.py. */
typedef enum operator_takes { TAKES_REAL, TAKES_COMPLEX } operator_takes;
typedef enum operator_gives { GIVES_SAME, GIVES_REAL, GIVES_BOOL } operator_gives;

/* The command behind each row of that table. The build generates operator_table.c from it. */
PRIVATE void command_operator(const mex_call *call, blasgpu_operator op, operator_takes takes,
                              operator_gives gives);

#endif
