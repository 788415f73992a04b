/* The functions of the blasgpu package that set up the library, or ask about it. */
#include "runtime/arguments.h"

#include <limits.h>
#include <stdio.h>

#define FIELD_COUNT(names) ((int)(sizeof names / sizeof *names))

/* Every setting of blasgpu_set_option. */
static const char *setting_names[] = {"backend", "accuracy", "kernels",  "memory_limit",  "log",
                                      "device",  "threads",  "openblas", "opencl_device", "tuning"};
enum { SETTING_COUNT = FIELD_COUNT(setting_names) };

static mxArray *current_settings(const mex_call *call) {
    mxArray *settings = mxCreateStructMatrix(1, 1, SETTING_COUNT, setting_names);
    for (int i = 0; i < SETTING_COUNT; ++i) {
        const char *value = NULL;
        check_status(call, blasgpu_get_option(call->context, setting_names[i], &value));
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

/* options.m has turned everything into text. */
static void command_options(const mex_call *call) {
    const int count = call->input_count;
    if (count % 2 != 0)
        fail(call, ID_ARGUMENT_COUNT, "each name needs a value, but '%.40s' has none",
             read_text(argument_at(call, count, "name")));

    /* Read everything first, so that only the core's refusal can interrupt the changes. */
    char **texts = mxCalloc((size_t)count + 1, sizeof *texts);
    for (int i = 0; i < count; ++i)
        texts[i] = read_text(argument_at(call, i + 1, i % 2 == 0 ? "name" : "value"));

    mxArray *previous = current_settings(call);
    for (int i = 0; i < count; i += 2) {
        const blasgpu_status status = blasgpu_set_option(call->context, texts[i], texts[i + 1]);
        if (status != BLASGPU_SUCCESS) {
            char reason[512];
            snprintf(reason, sizeof reason, "%s", core_message());
            restore_settings(call->context, previous);
            fail(call, status_identifier(status), "%s", reason);
        }
    }
    call->outputs[0] = previous;
}

static mxArray *describe_devices(const mex_call *call, int count) {
    static const char *fields[] = {"name", "memory_bytes", "capability", "multiprocessors"};
    mxArray *devices = mxCreateStructMatrix(1, (mwSize)count, FIELD_COUNT(fields), fields);
    for (int i = 0; i < count; ++i) {
        blasgpu_device_info device = {.size = sizeof device};
        check_status(call, blasgpu_get_device_info(i, &device));

        mxArray *capability = mxCreateDoubleMatrix(1, 2, mxREAL);
        double *major_and_minor = data_of(capability);
        major_and_minor[0] = device.capability_major;
        major_and_minor[1] = device.capability_minor;

        const mwIndex at = (mwIndex)i;
        mxSetField(devices, at, "name", mxCreateString(device.name));
        mxSetField(devices, at, "memory_bytes", mxCreateDoubleScalar((double)device.memory_bytes));
        mxSetField(devices, at, "capability", capability);
        mxSetField(devices, at, "multiprocessors", mxCreateDoubleScalar(device.multiprocessors));
    }
    return devices;
}

static mxArray *describe_opencl_devices(const mex_call *call, int count) {
    static const char *fields[] = {"name", "platform", "kind", "memory_bytes", "has_double"};
    mxArray *devices = mxCreateStructMatrix(1, (mwSize)count, FIELD_COUNT(fields), fields);
    for (int i = 0; i < count; ++i) {
        blasgpu_opencl_device_info device = {.size = sizeof device};
        check_status(call, blasgpu_get_opencl_device_info(i, &device));
        const mwIndex at = (mwIndex)i;
        mxSetField(devices, at, "name", mxCreateString(device.name));
        mxSetField(devices, at, "platform", mxCreateString(device.platform));
        mxSetField(devices, at, "kind", mxCreateString(device.kind));
        mxSetField(devices, at, "memory_bytes", mxCreateDoubleScalar((double)device.memory_bytes));
        mxSetField(devices, at, "has_double", mxCreateLogicalScalar(device.has_double != 0));
    }
    return devices;
}

static mxArray *describe_tuning(const mex_call *call) {
    static const char *fields[] = {"path", "is_in_use", "problem"};
    blasgpu_tuning_info info = {.size = sizeof info};
    check_status(call, blasgpu_get_tuning_info(call->context, &info));
    mxArray *tuning = mxCreateStructMatrix(1, 1, FIELD_COUNT(fields), fields);
    mxSetField(tuning, 0, "path", mxCreateString(info.path));
    mxSetField(tuning, 0, "is_in_use", mxCreateLogicalScalar(info.is_in_use != 0));
    mxSetField(tuning, 0, "problem", mxCreateString(info.problem));
    return tuning;
}

static void command_info(const mex_call *call) {
    static const char *fields[] = {"version",        "backend",  "cpu_library",
                                   "gpu_problem",    "devices",  "opencl_problem",
                                   "opencl_devices", "settings", "tuning"};
    blasgpu_info info = {.size = sizeof info};
    check_status(call, blasgpu_get_info(call->context, &info));
    blasgpu_opencl_info opencl = {.size = sizeof opencl};
    check_status(call, blasgpu_get_opencl_info(&opencl));

    mxArray *answer = mxCreateStructMatrix(1, 1, FIELD_COUNT(fields), fields);
    mxSetField(answer, 0, "version", mxCreateString(blasgpu_version()));
    mxSetField(answer, 0, "backend", mxCreateString(info.backend));
    mxSetField(answer, 0, "cpu_library", mxCreateString(info.cpu_library));
    mxSetField(answer, 0, "gpu_problem", mxCreateString(info.gpu_problem));
    mxSetField(answer, 0, "devices", describe_devices(call, info.device_count));
    mxSetField(answer, 0, "opencl_problem", mxCreateString(opencl.problem));
    mxSetField(answer, 0, "opencl_devices", describe_opencl_devices(call, opencl.device_count));
    mxSetField(answer, 0, "settings", current_settings(call));
    mxSetField(answer, 0, "tuning", describe_tuning(call));
    call->outputs[0] = answer;
}

static void command_last_kernel(const mex_call *call) {
    call->outputs[0] = mxCreateString(blasgpu_last_kernel(call->context));
}

static void command_last_fallback(const mex_call *call) {
    double share = 0;
    check_status(call, blasgpu_last_fallback(call->context, &share));
    call->outputs[0] = mxCreateDoubleScalar(share);
}

static void command_memory_info(const mex_call *call) {
    static const char *fields[] = {"allocated_bytes", "pool_bytes", "free_bytes"};
    blasgpu_memory_info info = {.size = sizeof info};
    check_status(call, blasgpu_get_memory_info(call->context, &info));

    const size_t bytes[] = {info.allocated_bytes, info.pool_bytes, info.free_bytes};
    call->outputs[0] = mxCreateStructMatrix(1, 1, FIELD_COUNT(fields), fields);
    for (int i = 0; i < FIELD_COUNT(fields); ++i)
        mxSetFieldByNumber(call->outputs[0], 0, i, mxCreateDoubleScalar((double)bytes[i]));
}

static void command_synchronize(const mex_call *call) {
    if (call->is_captured) fail(call, ID_CAPTURE, "a captured function cannot wait for the GPU");
    check_status(call, blasgpu_synchronize(call->context));
}

static void command_release_workspace(const mex_call *call) {
    check_status(call, blasgpu_release_workspace(call->context));
}

PRIVATE const command package_commands[] = {
    {"blasgpu.options", command_options, 0, INT_MAX, 1, "name, value, ..."},
    {"blasgpu.info", command_info, 0, 0, 1, ""},
    {"blasgpu.last_kernel", command_last_kernel, 0, 0, 1, ""},
    {"blasgpu.last_fallback", command_last_fallback, 0, 0, 1, ""},
    {"blasgpu.memory_info", command_memory_info, 0, 0, 1, ""},
    {"blasgpu.synchronize", command_synchronize, 0, 0, 0, ""},
    {"blasgpu.release_workspace", command_release_workspace, 0, 0, 0, ""},
    {.name = NULL},
};
