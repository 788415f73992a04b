/* One side of a matrix product: an array, and what op() does to it or to each of its pages. */
#ifndef BLASGPU_MEX_FACTOR_H
#define BLASGPU_MEX_FACTOR_H

#include "marshal.h"

typedef struct factor {
    argument arg;
    blasgpu_transpose transpose;
    size_t rows; /* after op() */
    size_t columns;
} factor;

PRIVATE factor make_factor(argument arg, shape stored, blasgpu_transpose transpose);

/* Fails unless the inner sizes agree. `lead_in` goes before the sizes in that message. */
PRIVATE shape product_shape(factor left, factor right, const char *lead_in);

/* Of two host arrays, before op(). An array that is given twice gets one address, by which the core
 * knows a matrix times its own transpose. Both must be released. */
PRIVATE void borrow_factors(factor left, factor right, elements *a, elements *b);

/* Like multiply_arrays. A host matrix that is given twice goes to the device once. */
PRIVATE void multiply_factors(const mex_call *call, blasgpu_gemm_desc problem, factor left,
                              factor right, device_array d);

#endif
