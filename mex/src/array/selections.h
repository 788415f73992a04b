/* The elements that a list of subscripts chooses, and copies from and to them. */
#ifndef BLASGPU_MEX_SELECTIONS_H
#define BLASGPU_MEX_SELECTIONS_H

#include "array/subscripts.h"

typedef struct selection {
    size_t count;
    subscript along[MAX_RANK];
} selection;

/* The size as `count` subscripts see it: the last of them runs over all further dimensions. */
PRIVATE dimensions folded_size(dimensions size, size_t count);
PRIVATE device_array folded(const mex_call *call, device_array array, size_t count);

/* The subscripts are the inputs from `position` on. */
PRIVATE void read_selection(selection *made, const mex_call *call, int position, dimensions size);
/* All of the array, but for one dimension. */
PRIVATE void select_along(selection *made, device_array array, size_t dimension, subscript chosen);
PRIVATE size_t count_of_kind(const selection *chosen, subscript_kind kind);
PRIVATE void list_masks(const mex_call *call, selection *chosen);

/* In the rest, the array is folded, and large enough. */

/* It leaves whole any dimension whose subscript is no range. */
PRIVATE window within_ranges(device_array array, const selection *chosen);

/* These three take no masks. */
PRIVATE dimensions selected_size(const selection *chosen);
PRIVATE device_array take_selection(const mex_call *call, device_array array,
                                    const selection *chosen);
/* `values` have the type of `to`, and the selected size or one element. Nothing can fail once `to`
 * has begun to change. With several lists, it must be dense. */
PRIVATE void put_selection(const mex_call *call, device_array to, const selection *chosen,
                           device_array values);

/* A temporary of that size, from the `places` along one dimension of `source`. They expand. */
PRIVATE device_array take_along(const mex_call *call, window source, size_t dimension,
                                device_array places, dimensions size);

#endif
