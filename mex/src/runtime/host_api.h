/* The interface to the host, in a form that C++ can read too. */
#ifndef BLASGPU_MEX_HOST_API_H
#define BLASGPU_MEX_HOST_API_H

#if defined(IS_NATIVE_OCTAVE)
#include "runtime/native_mx.h"
#else
#include "mex.h"
#endif

#include <stdint.h>

/* Element i is first + i * step, but for the last, which the host may have moved to the limit. */
typedef struct host_range {
    double first, step, last;
} host_range;

/* See handles.h. */
typedef struct handle {
    uint64_t slot;
    uint64_t token;
} handle;

#pragma GCC visibility push(hidden)

/* Does nothing for anything but a live handle. */
void release_handle(handle given);

#if defined(IS_NATIVE_OCTAVE)
/* What a native value has beyond the MEX interface. octave/bridge.cpp implements these. */
mxArray *create_native_value(handle owned, mxClassID class_id, int is_complex, size_t rank,
                             const mwSize *extents);
handle handle_of_native_value(const mxArray *value);
int as_native_range(const mxArray *value, host_range *found);
#endif

#pragma GCC visibility pop

#endif
