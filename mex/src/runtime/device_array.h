/* What a blasgpu.array stands for. Its elements never change while anything shares them, so
 * copies, transposes and reshaped arrays share a block, and yet behave as values. */
#ifndef BLASGPU_MEX_DEVICE_ARRAY_H
#define BLASGPU_MEX_DEVICE_ARRAY_H

#include "runtime/storage.h"

enum { MAX_RANK = 8 };

/* Every array that MATLAB sees covers its block, by columns or by rows. Only the gateway's own
 * parts of arrays have other steps. */
typedef struct device_array {
    block *block;
    char *data;
    element_type type;
    size_t rank;
    mwSize extents[MAX_RANK];
    int64_t row_step; /* in elements, from one row to the next */
    int64_t column_step;
    int is_conjugated; /* the values are the conjugates of what `data` holds */
} device_array;

/* These three give temporaries, whose elements are not set. */
PRIVATE device_array create_array(const mex_call *call, size_t rank, const mwSize *extents,
                                  element_type type);
PRIVATE device_array create_matrix(const mex_call *call, shape size, element_type type);
PRIVATE device_array create_like(const mex_call *call, device_array model, element_type type);
/* A temporary over elements in host memory, which stay their owner's. */
PRIVATE device_array array_over(const mex_call *call, const void *data, size_t rank,
                                const mwSize *extents, element_type type);

PRIVATE void check_rank(const mex_call *call, size_t rank, const mwSize *extents);
/* Gives the array those extents, less any last ones that are 1, as if it were dense. */
PRIVATE void set_extents(const mex_call *call, device_array *array, size_t rank,
                         const mwSize *extents);

/* Further dimensions count as more columns. */
PRIVATE shape shape_of(device_array array);
static inline size_t elements_in(device_array array) { return count_of(shape_of(array)); }
static inline int is_empty(device_array array) { return elements_in(array) == 0; }
static inline int is_vector(device_array array) {
    return array.rank == 2 && (array.extents[0] == 1 || array.extents[1] == 1);
}
PRIVATE int has_same_size(device_array one, device_array other);
/* Whether the elements lie column by column, with no gaps. */
PRIVATE int is_dense(device_array array);
/* In elements, from one page to the next. */
PRIVATE size_t page_step_of(device_array array);

/* These move no element. */
PRIVATE device_array transposed(device_array matrix);
PRIVATE device_array conjugated(device_array array);
PRIVATE device_array part_of(device_array matrix, size_t row, size_t column, shape size);
PRIVATE device_array diagonal_of(device_array matrix);
/* Of `count` matrices of one size that stand side by side. */
PRIVATE device_array page_of(device_array pages, size_t index, size_t count);

#endif
