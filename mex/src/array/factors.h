/* What A * B, ?gemm_cu and pagemtimes_cu share: from two arguments to the core's matmul. */
#ifndef BLASGPU_MEX_FACTORS_H
#define BLASGPU_MEX_FACTORS_H

#include "runtime/transfer.h"

/* One side of a product: an array, and what op() does to it or to each of its pages. */
typedef struct factor {
    argument arg;
    blasgpu_transpose transpose;
    size_t rows; /* after op() */
    size_t columns;
} factor;

PRIVATE factor make_factor(argument arg, shape stored, blasgpu_transpose transpose);

/* Fails unless the inner sizes agree. `lead_in` goes before the sizes in that message. */
PRIVATE shape product_shape(factor left, factor right, const char *lead_in);

/* Everything is on the device if any argument of the call is a blasgpu.array. */
typedef struct multiplication {
    const mex_call *call;
    view a, b, out; /* of the first pages, until the caller adds dimensions */
    result host_result;
    device_array device_result;
    elements borrowed[4]; /* the two factors, C and the bias */
    int borrowed_count;
} multiplication;

/* Makes the result, and sets `out`. */
PRIVATE void start_product(multiplication *work, const mex_call *call, size_t rank,
                           const mwSize *extents, element_type type);
/* Sets `a` and `b`. An array that is given twice gets one address, by which the core knows a matrix
 * times its own transpose. */
PRIVATE void view_factors(multiplication *work, factor left, factor right);
PRIVATE void view_input(multiplication *work, view *made, argument arg);
/* Multiplies, and returns the result to the user. */
PRIVATE void finish_product(multiplication *work, const blasgpu_matmul_desc *desc);

#endif
