/* One call from MATLAB or Octave, and the ways in which it can fail.
 *
 * A failure does not return: the host unwinds the gateway, and frees only what came from mxMalloc
 * and mxCreate*. So nothing else may be held across a function that can fail, except for the
 * temporaries of blocks.h.
 */
#ifndef BLASGPU_MEX_CALL_H
#define BLASGPU_MEX_CALL_H

#include "runtime/blocks.h"
#include "runtime/host_api.h"

#include <setjmp.h>

/* With the 32-bit sizes of MATLAB before R2017a, large extents would be cut short unnoticed. */
typedef char mwSize_must_have_64_bits[sizeof(mwSize) == 8 ? 1 : -1];

#if defined(HAVE_OCTAVE)
enum { IS_OCTAVE = 1 };
#else
enum { IS_OCTAVE = 0 };
#endif

#define FAILS(format_index, first_value)                                                           \
    __attribute__((noreturn, format(printf, format_index, first_value)))

/* Scripts catch these, so they never change. docs/matlab.md lists them. */
#define ID_ARGUMENT_COUNT "blasgpu:argumentCount"
#define ID_OUTPUT_COUNT "blasgpu:outputCount"
#define ID_TYPE "blasgpu:type"
#define ID_SHAPE "blasgpu:shape"
#define ID_VALUE "blasgpu:value"
#define ID_NOT_POSITIVE_DEFINITE "blasgpu:notPositiveDefinite"
#define ID_NOT_SUPPORTED "blasgpu:notSupported"
#define ID_OUT_OF_MEMORY "blasgpu:outOfMemory"
#define ID_BACKEND_UNAVAILABLE "blasgpu:backendUnavailable"
#define ID_DEVICE "blasgpu:device"
#define ID_INTERRUPTED "blasgpu:interrupted"
#define ID_HANDLE "blasgpu:handle"
#define ID_CAPTURE "blasgpu:capture"
#define ID_INTERNAL "blasgpu:internal"
#define ID_GPU_UNUSABLE "blasgpu:gpuUnusable"
#define ID_TUNING_IGNORED "blasgpu:tuningIgnored"

typedef struct mex_call {
    const char *name; /* the function that the user called */
    int input_count;
    const mxArray *const *inputs;
    int output_count;
    mxArray **outputs; /* has room for one result even when the user asked for none */
    const struct device_array **arrays; /* for each input, or NULL if none is a blasgpu.array */
    int place;                          /* of new device arrays, as blasgpu_malloc_async takes it */
    blasgpu_context *context;
    blasgpu_context *solver_context; /* the user's, even where a solver has replaced `context` */
    int is_captured;  /* by blasgpu.capture, even with no GPU, so that all machines refuse alike */
    jmp_buf *to_host; /* NULL unless the host's own function may take the call over */

    /* Only Octave's native value can tell these two, so they are 0 in a MEX file. */
    int may_overwrite; /* no other variable shares the value of the first input */
    int (*as_range)(const mxArray *value, host_range *found); /* with no need to expand it */
} mex_call;

static inline int results_wanted(const mex_call *call) {
    return call->output_count > 1 ? call->output_count : 1;
}

/* One thing that the gateway can do. It checks the counts before it runs it. */
typedef struct command {
    const char *name; /* NULL ends a table */
    void (*run)(const mex_call *call);
    int min_inputs;
    int max_inputs;
    int max_outputs;
    const char *parameters; /* for a message, or AS_ON_THE_HOST */
} command;

/* Marks a method that stands for the host's function of its name. That function gets every call
 * that the command does not serve, and gives the answer, or the error that its users know. */
#define AS_ON_THE_HOST NULL

/* One input, with what an error needs to point at it. */
typedef struct argument {
    const mex_call *call;
    const char *name;
    int position;                      /* from 1, as the user counts */
    const mxArray *value;              /* NULL if it was left out */
    const struct device_array *device; /* NULL unless it is a blasgpu.array */
} argument;

PRIVATE argument argument_at(const mex_call *call, int position, const char *name);

/* Raises "<function>: <message>". */
PRIVATE void fail(const mex_call *call, const char *id, const char *format, ...) FAILS(3, 4);

/* Raises "<function>: <name> (argument <position>) <message>", unless the host takes the call. */
PRIVATE void fail_argument(argument arg, const char *id, const char *format, ...) FAILS(3, 4);

/* For a form that has no kernel, or whose rules only the host knows. */
PRIVATE void leave_to_host(const mex_call *call) __attribute__((noreturn));

PRIVATE void fail_out_of_memory(const mex_call *call) __attribute__((noreturn));

/* The one result of a function of MATLAB or Octave. The host frees it when the call ends. */
PRIVATE mxArray *ask_host(const char *function, int count, mxArray **inputs);

/* "2 x 3 x 4", for a message. The host frees it. */
PRIVATE const char *size_text(size_t rank, const mwSize *extents);

/* Raises the core's own message unless `status` is success. */
PRIVATE void check_status(const mex_call *call, blasgpu_status status);

/* The two halves of check_status, for a caller that must undo something before it fails. */
PRIVATE const char *status_identifier(blasgpu_status status);
PRIVATE const char *core_message(void);

#endif
