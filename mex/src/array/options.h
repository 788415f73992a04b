/* The arguments that follow the arrays: words, dimensions and sizes. */
#ifndef BLASGPU_MEX_OPTIONS_H
#define BLASGPU_MEX_OPTIONS_H

#include "array/operands.h"

PRIVATE int is_word(argument arg, const char *word);

/* Takes any of the words off the end of the first `count` inputs, and sets bit i for word i. NULL
 * ends the list. */
PRIVATE unsigned take_words(const mex_call *call, int *count, const char *const *words);

/* The input at `position`, which must be the last of `count`, unless it was left out. */
PRIVATE argument last_option(const mex_call *call, int count, int position);

/* From 0. It is MAX_RANK for any beyond those that an array can have. If the argument was left out,
 * it is the first of `size` that is not 1. */
PRIVATE size_t read_dimension(argument arg, dimensions size);
/* Whether it names dimensions as only MATLAB allows: by 'all', or by a vector. */
PRIVATE int names_several_dimensions(argument arg);
/* `size`, with 1 in each dimension that the argument names in any of those ways. */
PRIVATE dimensions reduced_size(argument arg, dimensions size);

typedef struct integer_list {
    size_t count;
    int64_t values[BLASGPU_MAX_RANK];
} integer_list;

PRIVATE integer_list read_integers(argument vector);
/* From one vector, or from a scalar in each of those inputs. A lone number serves for rows and
 * columns, and one that is negative counts as 0. */
PRIVATE dimensions read_size(const mex_call *call, int first, int last);
PRIVATE dimensions listed_dimensions(const mex_call *call, const integer_list *extents);

#endif
