/* The steps of blasgpu.capture. A graph always reads and writes the same memory, so a replay copies
 * the arguments in and the results out. */
#include "array/capture.h"

#include "runtime/classes.h"
#include "runtime/handles.h"
#include "runtime/transfer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Holds a reference to the block of each array. */
typedef struct array_list {
    device_array *arrays;
    int count;
    int capacity;
} array_list;

static void append(const mex_call *call, array_list *list, device_array array) {
    if (list->count == list->capacity) {
        const int capacity = 2 * list->capacity + 8;
        device_array *grown = realloc(list->arrays, (size_t)capacity * sizeof *grown);
        if (grown == NULL) fail_out_of_memory(call);
        list->arrays = grown;
        list->capacity = capacity;
    }
    list->arrays[list->count++] = array;
    ++array.block->references;
}

static void release_arrays(array_list list) {
    for (int i = 0; i < list.count; ++i) release_block(list.arrays[i].block);
    free(list.arrays);
}

typedef struct recording {
    blasgpu_context *recorder; /* NULL unless the core is capturing a graph */
    blasgpu_graph *graph;
    array_list inputs;
    array_list outputs;
    array_list used;
    int place;
    uint64_t first_handle; /* the number of the first one that was made for the function */
} recording;

static recording *current;

void note_capture(mex_call *call) {
    call->is_captured = current != NULL;
    if (current == NULL || call->arrays == NULL) return;
    for (int i = 0; i < call->input_count; ++i)
        if (call->arrays[i] != NULL) append(call, &current->used, *call->arrays[i]);
}

static void destroy_recording(void *thing) {
    recording *recorded = thing;
    blasgpu_graph_destroy(recorded->graph);
    release_arrays(recorded->inputs);
    release_arrays(recorded->outputs);
    release_arrays(recorded->used);
    free(recorded);
}

/* The function's arrays change with each replay, so any that it has put aside become stale. */
static recording *stop_capturing(void) {
    recording *recorded = current;
    current = NULL;
    release_handles_from(recorded->first_handle);
    return recorded;
}

void abandon_capture(void) {
    if (current == NULL) return;
    if (current->recorder != NULL) blasgpu_capture_end(current->recorder, NULL);
    destroy_recording(stop_capturing());
}

static void refuse_nesting(const mex_call *call) {
    if (current != NULL) fail(call, ID_CAPTURE, "cannot be called in a captured function");
}

/* A host array comes in as blasgpu.array would take it. */
static device_array input_array(argument arg) {
    read_pages(arg);
    return arg.device != NULL ? *arg.device : on_device(arg);
}

/* Gives the function's own copies of the arguments. capture.m abandons it after any failure. */
static void command_capture_begin(const mex_call *call) {
    refuse_nesting(call);
    blasgpu_info info = {.size = sizeof info};
    check_status(call, blasgpu_get_info(call->context, &info));
    current = calloc(1, sizeof *current);
    if (current == NULL) fail_out_of_memory(call);
    current->first_handle = next_handle_number();
    current->place = call->place;
    for (int i = 0; i < call->input_count; ++i) {
        argument arg = argument_at(call, i + 1, "each input of f");
        ++arg.position;
        const device_array given = input_array(arg);
        append(call, &current->inputs, copy_as(call, given, given.type));
    }

    call->outputs[0] = mxCreateCellMatrix(1, (mwSize)call->input_count);
    for (int i = 0; i < call->input_count; ++i)
        mxSetCell(call->outputs[0], (mwIndex)i, object_for(call, current->inputs.arrays[i]));
    if (strcmp(info.backend, "cuda") != 0) return;
    check_status(call, blasgpu_capture_begin(call->context));
    current->recorder = call->context;
}

/* Takes the function's results, and gives a handle and whether there is a graph. */
static void command_capture_end(const mex_call *call) {
    if (current == NULL) fail(call, ID_CAPTURE, "the capture was abandoned");
    for (int i = 0; i < call->input_count; ++i) {
        const argument arg = argument_at(call, i + 1, "result");
        if (arg.device == NULL)
            fail(call, ID_TYPE, "result %d of f must be a blasgpu.array, but its class is %s",
                 i + 1, mxGetClassName(arg.value));
        append(call, &current->outputs, *arg.device);
    }
    const int uses_graph = current->recorder != NULL;
    current->recorder = NULL; /* so that a failure does not end the core's capture twice */
    if (uses_graph) check_status(call, blasgpu_capture_end(call->context, &current->graph));
    call->outputs[0] = pack_handle(create_handle(call, stop_capturing(), destroy_recording));
    if (call->output_count > 1) call->outputs[1] = mxCreateLogicalScalar(uses_graph);
}

static void command_capture_abandon(const mex_call *call) {
    (void)call;
    abandon_capture();
}

static const char *type_name(element_type type) {
    if (!type.is_complex) return class_name_of(type);
    return type.is_single ? "complex single" : "complex double";
}

/* A host drops imaginary parts that are all zero, so a real array may stand for a complex one. */
static device_array admit(const mex_call *call, int position, device_array model) {
    const argument arg = argument_at(call, position, "the input");
    read_pages(arg);
    const device_array given = model.type.integer ? in_own_type(arg) : input_array(arg);
    if (!has_same_size(given, model))
        fail_argument(arg, ID_SHAPE, "must be %s as it was when captured, but it is %s",
                      size_text(model.rank, model.extents), size_of(arg));
    if (class_index_of(given.type) != class_index_of(model.type) ||
        given.type.is_complex > model.type.is_complex)
        fail_argument(arg, ID_TYPE, "must be %s as it was when captured, but it is %s",
                      type_name(model.type), type_name(given.type));
    return given;
}

/* Takes the arguments and then the handle. With no graph, it gives the arguments for f. */
static void command_capture_replay(const mex_call *call) {
    refuse_nesting(call);
    const int count = call->input_count - 1;
    const recording *recorded = find_handle(unpack_handle(call->inputs[count]), destroy_recording);
    if (recorded == NULL)
        fail(call, ID_HANDLE, "it was loaded from a file, or outlived the gateway; capture again");
    if (count != recorded->inputs.count)
        fail(call, ID_ARGUMENT_COUNT, "it was captured with %d arguments, but got %d",
             recorded->inputs.count, count);

    mex_call placed = *call;
    if (recorded->place >= 0) placed.place = recorded->place;
    const array_list *returned = recorded->graph ? &recorded->outputs : &recorded->inputs;
    for (int i = 0; i < count; ++i) {
        const device_array input = recorded->inputs.arrays[i];
        assign(&placed, input, admit(&placed, i + 1, input));
    }
    if (recorded->graph) check_status(call, blasgpu_graph_launch(call->context, recorded->graph));
    call->outputs[0] = mxCreateCellMatrix(1, (mwSize)returned->count);
    for (int i = 0; i < returned->count; ++i) {
        const device_array source = returned->arrays[i];
        mxSetCell(call->outputs[0], (mwIndex)i,
                  object_for(call, copy_as(&placed, source, source.type)));
    }
}

PRIVATE const command capture_commands[] = {
    {"blasgpu.capture", refuse_nesting, 0, 0, 0, ""},
    {"blasgpu.capture (start)", command_capture_begin, 0, INT_MAX, 1, "..."},
    {"blasgpu.capture (end)", command_capture_end, 0, INT_MAX, 2, "..."},
    {"blasgpu.capture (abandon)", command_capture_abandon, 0, 0, 0, ""},
    {"captured function", command_capture_replay, 1, INT_MAX, 1, "..."},
    {.name = NULL},
};
