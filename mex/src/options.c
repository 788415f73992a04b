/* previous = blasgpu.options(name, value, ...), after options.m has turned everything into text. */
#include "commands.h"
#include "context.h"
#include "marshal.h"

#include <stdio.h>

/* Every setting of blasgpu_set_option. */
static const char *setting_names[] = {"backend", "accuracy", "kernels",  "memory_limit",  "log",
                                      "device",  "threads",  "openblas", "opencl_device", "tuning"};
enum { SETTING_COUNT = sizeof setting_names / sizeof *setting_names };

mxArray *current_settings(const mex_call *call) {
    blasgpu_context *context = shared_context(call);
    mxArray *settings = mxCreateStructMatrix(1, 1, SETTING_COUNT, setting_names);
    for (int i = 0; i < SETTING_COUNT; ++i) {
        const char *value = NULL;
        check_status(call, blasgpu_get_option(context, setting_names[i], &value));
        mxSetFieldByNumber(settings, 0, i, mxCreateString(value));
    }
    return settings;
}

static void restore_settings(blasgpu_context *context, const mxArray *settings) {
    for (int i = 0; i < SETTING_COUNT; ++i) {
        char *value = mxArrayToString(mxGetFieldByNumber(settings, 0, i));
        blasgpu_set_option(context, setting_names[i], value);
        mxFree(value);
    }
}

void command_options(const mex_call *call) {
    const int count = call->input_count;
    if (count % 2 != 0)
        fail(call, ID_ARGUMENT_COUNT, "each name needs a value, but '%.40s' has none",
             read_text(argument_at(call, count, "name")));

    /* Read everything first, so that only the core's refusal can interrupt the changes. */
    char **texts = mxCalloc((size_t)count + 1, sizeof *texts);
    for (int i = 0; i < count; ++i)
        texts[i] = read_text(argument_at(call, i + 1, i % 2 == 0 ? "name" : "value"));

    blasgpu_context *context = shared_context(call);
    mxArray *previous = current_settings(call);
    for (int i = 0; i < count; i += 2) {
        const blasgpu_status status = blasgpu_set_option(context, texts[i], texts[i + 1]);
        if (status != BLASGPU_SUCCESS) {
            char reason[512];
            snprintf(reason, sizeof reason, "%s", core_message());
            restore_settings(context, previous);
            fail(call, status_identifier(status), "%s", reason);
        }
    }
    call->outputs[0] = previous;
}
