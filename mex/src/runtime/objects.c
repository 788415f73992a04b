#include "runtime/objects.h"

#include "runtime/classes.h"
#include "runtime/handles.h"

#include <stdlib.h>
#include <string.h>

static const char class_name[] = "blasgpu.array";

static void destroy_array(void *array) {
    release_block(((device_array *)array)->block);
    free(array);
}

static handle keep(const mex_call *call, device_array array) {
    device_array *kept = malloc(sizeof *kept);
    if (kept == NULL) fail_out_of_memory(call);
    *kept = array;
    ++array.block->references;
    return create_handle(call, kept, destroy_array);
}

#if defined(IS_NATIVE_OCTAVE)
static handle handle_in(const mxArray *object) { return handle_of_native_value(object); }

mxArray *handle_for(const mex_call *call, device_array array) {
    return create_native_value(keep(call, array), class_id_of(array.type), array.type.is_complex,
                               array.rank, array.extents);
}

void make_objects(const mex_call *call, int count, const device_array *arrays, mxArray **objects) {
    for (int i = 0; i < count; ++i) objects[i] = handle_for(call, arrays[i]);
}
#else
static handle handle_in(const mxArray *object) {
    mxArray *packed = mxGetProperty(object, 0, "handle");
    const handle found = unpack_handle(packed);
    if (packed != NULL) mxDestroyArray(packed);
    return found;
}

mxArray *handle_for(const mex_call *call, device_array array) {
    return pack_handle(keep(call, array));
}

void make_objects(const mex_call *call, int count, const device_array *arrays, mxArray **objects) {
    for (int i = 0; i < count; ++i) objects[i] = handle_for(call, arrays[i]);
    for (int i = 0; i < count; ++i) {
        mxArray *inputs[] = {mxCreateDoubleMatrix(0, 0, mxREAL), objects[i]};
        mxArray *object = NULL;
        if (mexCallMATLABWithTrap(1, &object, 2, inputs, class_name) != NULL) {
            while (i < count) release_handle(unpack_handle(objects[i++]));
            fail(call, ID_INTERNAL, "cannot make a %s; is its folder still on the path?",
                 class_name);
        }
        objects[i] = object;
    }
}
#endif

static const device_array *array_behind(const mex_call *call, int input) {
    const size_t count = mxGetNumberOfElements(call->inputs[input]);
    if (count > 1)
        fail(call, ID_TYPE, "argument %d is an array of %zu objects, and not one %s", input + 1,
             count, class_name);
    const device_array *array = find_handle(handle_in(call->inputs[input]), destroy_array);
    if (array == NULL)
        fail(call, ID_HANDLE,
             "argument %d is a %s that has no memory: it was made in a captured function, or "
             "outlived the gateway",
             input + 1, class_name);
    return array;
}

static void replace_by_empty_matrix(mex_call *call, int input) {
    const size_t bytes = (size_t)call->input_count * sizeof *call->inputs;
    const mxArray **inputs = memcpy(mxMalloc(bytes), call->inputs, bytes);
    inputs[input] = mxCreateDoubleMatrix(0, 0, mxREAL);
    call->inputs = inputs;
}

void find_device_arrays(mex_call *call) {
    for (int i = 0; i < call->input_count; ++i) {
        if (is_float(call->inputs[i]) || !mxIsClass(call->inputs[i], class_name)) continue;
        if (call->arrays == NULL)
            call->arrays = mxCalloc((size_t)call->input_count, sizeof *call->arrays);
        /* For h(1) = G with no h, a host makes an array of no objects. Octave would crash if it
         * were asked for a property of that. */
        if (mxIsEmpty(call->inputs[i])) {
            replace_by_empty_matrix(call, i);
            continue;
        }
        call->arrays[i] = array_behind(call, i);

        block *memory = call->arrays[i]->block;
        if (memory->place >= 0 && call->place >= 0 && memory->place != call->place)
            fail(call, ID_VALUE, "argument %d is on GPU %d, but an earlier one is on GPU %d", i + 1,
                 memory->place, call->place);
        /* A GPU outranks the host, which outranks the default. */
        if (memory->place > call->place) call->place = memory->place;
    }
}

mxArray *object_for(const mex_call *call, device_array array) {
    mxArray *object = NULL;
    make_objects(call, 1, &array, &object);
    return object;
}
