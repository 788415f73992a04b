/* Copies among the four floating-point types. */
#ifndef BLASGPU_MEX_CONVERSION_H
#define BLASGPU_MEX_CONVERSION_H

#include "storage.h"

/* Copies `count` real numbers, in the precisions of the two types. The steps count such numbers. */
PRIVATE void copy_parts(void *to, float_type to_type, size_t to_step, const void *from,
                        float_type from_type, size_t from_step, size_t count);

/* Copies `count` elements. Real ones may become complex, but not the reverse. */
PRIVATE void convert(void *to, float_type to_type, const void *from, float_type from_type,
                     size_t count);

#endif
