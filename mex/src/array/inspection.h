/* Questions about the values of a device array, on which a result's type, size or error depends.
 * The host must wait for each answer, so a block remembers those that are often asked again. */
#ifndef BLASGPU_MEX_INSPECTION_H
#define BLASGPU_MEX_INSPECTION_H

#include "runtime/transfer.h"

/* These never wait. They give 0 where nothing is known. */
PRIVATE int has_no_negatives(device_array array);
PRIVATE int is_never_negative(argument arg);
/* For an array whose elements all come from `source`. */
PRIVATE void inherit_facts(device_array array, device_array source);

/* The rest wait. */

/* One reduction of all the elements. */
PRIVATE double reduced_number(const mex_call *call, blasgpu_reduction op, device_array array);
PRIVATE size_t count_nonzeros(const mex_call *call, device_array array);
/* It passes over NaN. `bound` is at most 0. */
PRIVATE int has_values_below(const mex_call *call, device_array real, double bound);
PRIVATE int has_nan(argument arg);

typedef struct survey {
    double smallest, largest;
    double fractions; /* how many are not whole numbers, as Inf and NaN are not */
} survey;

PRIVATE survey survey_of(const mex_call *call, device_array real_and_not_empty);

#endif
