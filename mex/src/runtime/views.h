/* Arrays as the core takes them, and its element-by-element work on device arrays. */
#ifndef BLASGPU_MEX_VIEWS_H
#define BLASGPU_MEX_VIEWS_H

#include "runtime/objects.h"
#include "runtime/windows.h"

/* It points into itself: never copy it. */
typedef struct view {
    blasgpu_view core;
    int64_t shape[BLASGPU_MAX_RANK];
    int64_t strides[BLASGPU_MAX_RANK];
    size_t next_stride; /* of the next dimension */
    core_scalar number;
} view;

/* The core pairs last axes, and finds matrices in the last two. So these two views, which show the
 * first page, end with the rows and the columns. Each further dimension goes in front. */
PRIVATE void view_host_page(view *made, const void *data, blasgpu_type type, shape size);
PRIVATE void view_device_page(view *made, const device_array *array);
PRIVATE void add_axis(view *grown, int64_t extent, int64_t stride);
PRIVATE void add_dimension(view *grown, size_t extent);

/* In these two, the first dimension comes last, so that the core's C order is MATLAB's order. */
PRIVATE void view_window(view *made, window part);
PRIVATE void view_array(view *made, device_array array);
/* The core's axis for a dimension of those. */
static inline int axis_of(size_t dimension) { return -1 - (int)dimension; }
/* It needs no memory on the device, and nothing waits for it. */
PRIVATE void view_number(view *made, scalar number);
PRIVATE void view_rounded_number(view *made, scalar number, int in_single);

/* `y` is NULL for an operator of one input. The inputs expand to fill `to`. */
PRIVATE void map(const mex_call *call, blasgpu_operator op, const view *x, const view *y,
                 device_array to);
PRIVATE void map_to_window(const mex_call *call, blasgpu_operator op, const view *x, const view *y,
                           window to);
PRIVATE void map_arrays(const mex_call *call, blasgpu_operator op, device_array x,
                        const device_array *y, device_array to);
/* A temporary x op number, in that type. */
PRIVATE device_array map_with(const mex_call *call, device_array x, blasgpu_operator op,
                              double number, element_type type);
/* x = x op number */
PRIVATE void update(const mex_call *call, device_array x, blasgpu_operator op, double number);
PRIVATE void assign(const mex_call *call, device_array to, device_array from);
PRIVATE void copy_window(const mex_call *call, window to, window from);
/* `to` = `first` where `mask` is not 0, and `second` elsewhere. */
PRIVATE void select_into(const mex_call *call, const view *mask, const view *first,
                         const view *second, window to);
PRIVATE void fill(const mex_call *call, device_array to, scalar number);

/* The extents of 1 in the result are those that are reduced. `y` may be NULL. */
PRIVATE void reduce_into(const mex_call *call, blasgpu_reduction op, device_array x,
                         const device_array *y, device_array to);
/* Likewise, into a temporary. */
PRIVATE device_array reduce(const mex_call *call, blasgpu_reduction op, device_array x,
                            const device_array *y, shape size, element_type type);

/* Both give an array of that type that is dense and not conjugated. The first always makes a
 * temporary, and the second only if it must. */
PRIVATE device_array copy_as(const mex_call *call, device_array array, element_type type);
PRIVATE device_array dense_as(const mex_call *call, device_array array, element_type type);

/* Like MATLAB's reshape. They copy only a transposed matrix. */
PRIVATE device_array with_size(const mex_call *call, device_array array, dimensions size);
PRIVATE device_array reshaped(const mex_call *call, device_array array, shape size);
PRIVATE device_array as_column(const mex_call *call, device_array array);

/* Waits for the array, and writes it column by column. */
PRIVATE void download(const mex_call *call, void *to, device_array array);
/* Likewise, in that type, and to memory from mxMalloc. */
PRIVATE void *fetch(const mex_call *call, device_array array, element_type type);
/* The reverse of download, for a dense temporary. */
PRIVATE void overwrite(const mex_call *call, device_array dense, const void *from);

#endif
