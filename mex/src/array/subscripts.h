/* One subscript of a device array. */
#ifndef BLASGPU_MEX_SUBSCRIPTS_H
#define BLASGPU_MEX_SUBSCRIPTS_H

#include "array/operands.h"

typedef enum subscript_kind {
    BY_RANGE, /* a colon, or any indices on the host that are evenly spaced */
    BY_LIST,
    BY_MASK /* on the device, and not counted yet */
} subscript_kind;

typedef struct subscript {
    subscript_kind kind;
    range chosen;          /* a list has only the count */
    device_array elements; /* the mask, or a temporary with the list's indices from 0 */
    int is_colon;
    int is_distinct;
    size_t reach;    /* the largest index from 1, or else a bound that is within the extent */
    dimensions size; /* that it gives a result, as the only subscript of a matrix */
} subscript;

/* For a dimension of that extent, beyond which it may reach. It waits only for indices on the
 * device that are not known to be in range. */
PRIVATE subscript read_subscript(argument arg, size_t extent);
PRIVATE subscript range_subscript(range chosen);
PRIVATE subscript mask_subscript(device_array mask);

/* Turns a mask into a list, for whose length it waits. */
PRIVATE void list_mask(const mex_call *call, subscript *masked);
/* A temporary column with the first `count` places, from 0, of the elements that are not 0. */
PRIVATE device_array find_places(const mex_call *call, device_array array, size_t count);
/* The doubles that MATLAB takes for indices. None is above `bound`. */
PRIVATE device_array counted_from_one(const mex_call *call, device_array places, size_t bound);

#endif
