/* The elements of mxArrays, as the core takes them. Nothing else depends on whether the host keeps
 * the parts of complex numbers interleaved or apart. */
#ifndef BLASGPU_MEX_STORAGE_H
#define BLASGPU_MEX_STORAGE_H

#include "runtime/call.h"

/* Of a matrix, or of each page of an array. */
typedef struct shape {
    size_t rows;
    size_t columns;
} shape;

static inline size_t count_of(shape array) { return array.rows * array.columns; }

PRIVATE int is_float(const mxArray *array);

/* Must come before any other question about the inputs, or Octave leaks. */
PRIVATE void expand_inputs(const mex_call *call);

/* Of a full numeric or logical array, but no complex integers. Where the parts of complex numbers
 * lie apart, it gives the real ones. */
PRIVATE void *data_of(const mxArray *array);

/* Column-major, with no padding. An empty array has no `data`. */
typedef struct elements {
    const char *data;
    blasgpu_type type;
    size_t element_size;
    void *temporary; /* from mxMalloc, or NULL if `data` is the host's own */
} elements;

/* Takes a full numeric or logical array. The core converts every class on the way in, so this
 * copies only complex integers, and complex arrays whose parts lie apart. */
PRIVATE elements borrow_elements(const mxArray *array);
/* Likewise, but an integer or logical array is copied to doubles. */
PRIVATE elements borrow_floats(const mxArray *array);
PRIVATE element_type type_of(elements floats);
PRIVATE void release_elements(elements borrowed);

/* Fails if the count overflows, or if the extents of an empty array would. */
PRIVATE size_t result_bytes(const mex_call *call, size_t rank, const mwSize *extents,
                            element_type type);

/* An array under construction. The core fills `data`. */
typedef struct result {
    char *data;
    element_type type;
    mxArray *array;
} result;

/* Leaves the elements uninitialised: zeroing a large result takes longer than computing it. */
PRIVATE result create_result(const mex_call *call, size_t rank, const mwSize *extents,
                             element_type type);
PRIVATE mxArray *finish_result(result filled);

/* A host matrix that holds 1, 2, 3 and so on. */
PRIVATE mxArray *count_up_to(const mex_call *call, shape size);

#endif
