/* How close a matrix is to a singular one. An `rcond` is the reciprocal of its condition in the
 * 1-norm, or 0 where Inf or NaN came up. */
#ifndef BLASGPU_MEX_CONDITION_H
#define BLASGPU_MEX_CONDITION_H

#include "solvers/factored.h"

#include <float.h>

static inline double epsilon_of(element_type type) {
    return type.is_single ? FLT_EPSILON : DBL_EPSILON;
}

/* The host warns of an rcond that is no more than this. */
static inline double singular_limit(element_type type) {
    return epsilon_of(type) * (IS_OCTAVE ? 0.5 : 1);
}

/* One for each matrix. It waits, and those alone come to the host. An estimate that is far above
 * `limit` stays rough, so pass 1 for one that the user will see. */
PRIVATE const double *estimate_rconds(const mex_call *call, const factored *a, double limit);
/* This one is exact. */
PRIVATE double rcond_from_inverse(const mex_call *call, device_array matrix, device_array inverse);

/* A host array of that precision. */
PRIVATE mxArray *rconds_for_user(const mex_call *call, const double *rconds, size_t rank,
                                 const mwSize *extents, element_type type);

/* With the host's own warnings, so that a script's settings for those apply. */
PRIVATE void warn_if_singular(double rcond, element_type type);

typedef struct last_warning {
    mxArray *text_and_id[2];
} last_warning;

/* In Octave, turns those off until the function that called the gateway returns. Version 10 still
 * puts them in lastwarn, so restore that. */
PRIVATE last_warning silence_warnings(void);
PRIVATE void restore_last_warning(last_warning last);

#endif
