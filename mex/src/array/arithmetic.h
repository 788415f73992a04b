/* The operators of blasgpu.array that work element by element, and MATLAB's rules for operands. */
#ifndef BLASGPU_MEX_ARITHMETIC_H
#define BLASGPU_MEX_ARITHMETIC_H

#include "runtime/transfer.h"

/* A blasgpu.array, or a full host array that is single, double or logical. */
PRIVATE argument operand_at(const mex_call *call, int position, const char *name);

/* As in MATLAB, single wins over double, and complex over real. */
PRIVATE element_type common_type(argument a, argument b);

/* The rank and the extents of a result with one `page` for each pair of the operands' pages. */
PRIVATE size_t common_rank(argument a, argument b);
PRIVATE mwSize *expanded_pages(argument a, argument b, shape page);

/* `a` op `b`, where an extent of 1 expands to fit the other operand. */
PRIVATE device_array combine(blasgpu_operator op, argument a, argument b);

/* As in cuda_src/routines/operators.py. */
typedef enum operator_types { TYPES_ANY, TYPES_REAL, TYPES_GIVES_REAL } operator_types;

/* The command behind each row of that table. The build generates operator_table.c from it. */
PRIVATE void command_operator(const mex_call *call, blasgpu_operator op, operator_types types);

#endif
