/* MATLAB's rules for the operands of a method: their types, and sizes that expand. */
#ifndef BLASGPU_MEX_OPERANDS_H
#define BLASGPU_MEX_OPERANDS_H

#include "runtime/transfer.h"

/* A blasgpu.array, or a full host array that is numeric or logical. */
PRIVATE argument array_at(const mex_call *call, int position, const char *name);
/* Likewise, but no integers, to whose class MATLAB would round a product or a solution. */
PRIVATE argument operand_at(const mex_call *call, int position, const char *name);

/* As in MATLAB, single wins over double, and complex over real. */
PRIVATE element_type common_type(argument a, argument b);

/* The rank and the extents of a result with one `page` for each pair of the operands' pages. */
PRIVATE size_t common_rank(argument a, argument b);
PRIVATE mwSize *expanded_pages(argument a, argument b, shape page);

/* In the rest, `b` is left out for an operator of one input. */

/* An extent of 1 expands to fit the other operand. */
PRIVATE dimensions expanded_size(argument a, argument b);
/* For a function that expands only a scalar. */
PRIVATE dimensions size_of_pair(argument a, argument b);
/* As on the host, floats take the precision of the work before it is done. */
PRIVATE void view_operand(view *made, argument arg, int in_single);
/* A temporary `a` op `b`. The first works in the precision of `type`. */
PRIVATE device_array map_operands(blasgpu_operator op, argument a, argument b, element_type type);
PRIVATE device_array map_in_precision(blasgpu_operator op, argument a, argument b, int in_single,
                                      element_type type);

static inline argument no_operand(const mex_call *call) { return (argument){.call = call}; }

#endif
