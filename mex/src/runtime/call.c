#include "runtime/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_CAPACITY = 1024 };

argument argument_at(const mex_call *call, int position, const char *name) {
    argument arg = {.call = call, .name = name, .position = position};
    if (position > call->input_count) return arg;
    arg.value = call->inputs[position - 1];
    if (call->arrays != NULL) arg.device = call->arrays[position - 1];
    return arg;
}

void fail(const mex_call *call, const char *id, const char *format, ...) {
    char message[MESSAGE_CAPACITY];
    const int used = snprintf(message, sizeof message, "%s: ", call->name);
    va_list values;
    va_start(values, format);
    vsnprintf(message + used, sizeof message - (size_t)used, format, values);
    va_end(values);
    release_temporaries();

#if defined(HAVE_OCTAVE)
    /* Octave's mexErrMsgIdAndTxt would put the gateway's name, which no user typed, in front. */
    mxArray *error_inputs[] = {mxCreateString(id), mxCreateString("%s"), mxCreateString(message)};
    mexCallMATLAB(0, NULL, 3, error_inputs, "error");
#endif
    mexErrMsgIdAndTxt(id, "%s", message);
    abort(); /* Never reached, but mex.h does not tell the compiler so. */
}

void fail_argument(argument arg, const char *id, const char *format, ...) {
    if (arg.call->to_host != NULL) leave_to_host(arg.call);
    char problem[MESSAGE_CAPACITY];
    va_list values;
    va_start(values, format);
    vsnprintf(problem, sizeof problem, format, values);
    va_end(values);
    fail(arg.call, id, "%s (argument %d) %s", arg.name, arg.position, problem);
}

void leave_to_host(const mex_call *call) {
    if (call->to_host != NULL) longjmp(*call->to_host, 1);
    if (call->is_captured)
        fail(call, ID_CAPTURE,
             "this form runs on the host, which a captured function cannot wait for");
    fail(call, ID_NOT_SUPPORTED, "this form has no kernel");
}

void fail_out_of_memory(const mex_call *call) {
    fail(call, ID_OUT_OF_MEMORY, "the host is out of memory");
}

mxArray *ask_host(const char *function, int count, mxArray **inputs) {
    mxArray *answer = NULL;
    mexCallMATLAB(1, &answer, count, inputs, function);
    return answer;
}

const char *size_text(size_t rank, const mwSize *extents) {
    char *text = mxMalloc(rank * sizeof " x 18446744073709551615");
    char *end = text;
    for (size_t i = 0; i < rank; ++i)
        end += sprintf(end, "%s%zu", i == 0 ? "" : " x ", (size_t)extents[i]);
    return text;
}

const char *status_identifier(blasgpu_status status) {
    switch (status) {
    case BLASGPU_ERROR_INVALID_ARGUMENT: return ID_VALUE;
    case BLASGPU_ERROR_NOT_SUPPORTED: return ID_NOT_SUPPORTED;
    case BLASGPU_ERROR_OUT_OF_MEMORY: return ID_OUT_OF_MEMORY;
    case BLASGPU_ERROR_BACKEND_UNAVAILABLE: return ID_BACKEND_UNAVAILABLE;
    case BLASGPU_ERROR_DEVICE: return ID_DEVICE;
    case BLASGPU_ERROR_INTERRUPTED: return ID_INTERRUPTED;
    default: return ID_INTERNAL;
    }
}

const char *core_message(void) {
    /* Drop the leading "blasgpu_gemm_ex: " or the like, a function that the user never called. */
    const char *message = blasgpu_last_error();
    const char *after_name = message + strcspn(message, ": ");
    const int has_name = strncmp(message, "blasgpu_", 8) == 0 && strncmp(after_name, ": ", 2) == 0;
    return has_name ? after_name + 2 : message;
}

void check_status(const mex_call *call, blasgpu_status status) {
    if (status != BLASGPU_SUCCESS) fail(call, status_identifier(status), "%s", core_message());
}
