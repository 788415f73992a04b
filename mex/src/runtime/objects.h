/* The objects by which the host holds device arrays. */
#ifndef BLASGPU_MEX_OBJECTS_H
#define BLASGPU_MEX_OBJECTS_H

#include "runtime/device_array.h"

/* Sets the call's `arrays` and `place`, and puts [] in place of an empty array of objects. Fails
 * for a stale array, for several objects in one argument, or for arrays on different GPUs. */
PRIVATE void find_device_arrays(mex_call *call);

/* What blasgpu.array's constructor gets: for the classdef a handle, which it must release, and
 * for Octave's native value the value itself. */
PRIVATE mxArray *handle_for(const mex_call *call, device_array array);

/* Both give each array to a new blasgpu.array. Its constructor is MATLAB code, which a timer may
 * interrupt with another call of the gateway. So no temporary can be used afterwards. */
PRIVATE void make_objects(const mex_call *call, int count, const device_array *arrays,
                          mxArray **objects);
PRIVATE mxArray *object_for(const mex_call *call, device_array array);

static inline void return_array(const mex_call *call, device_array array) {
    call->outputs[0] = object_for(call, array);
}

#endif
