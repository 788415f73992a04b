/* What the library runs on, what it last ran, and what it holds. */
#include "capture.h"
#include "commands.h"
#include "context.h"
#include "storage.h"

#define FIELD_COUNT(names) ((int)(sizeof names / sizeof *names))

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
    check_status(call, blasgpu_get_tuning_info(shared_context(call), &info));
    mxArray *tuning = mxCreateStructMatrix(1, 1, FIELD_COUNT(fields), fields);
    mxSetField(tuning, 0, "path", mxCreateString(info.path));
    mxSetField(tuning, 0, "is_in_use", mxCreateLogicalScalar(info.is_in_use != 0));
    mxSetField(tuning, 0, "problem", mxCreateString(info.problem));
    return tuning;
}

void command_info(const mex_call *call) {
    static const char *fields[] = {"version",        "backend",  "cpu_library",
                                   "gpu_problem",    "devices",  "opencl_problem",
                                   "opencl_devices", "settings", "tuning"};
    blasgpu_info info = {.size = sizeof info};
    check_status(call, blasgpu_get_info(shared_context(call), &info));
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

void command_last_kernel(const mex_call *call) {
    call->outputs[0] = mxCreateString(blasgpu_last_kernel(shared_context(call)));
}

void command_last_fallback(const mex_call *call) {
    double share = 0;
    check_status(call, blasgpu_last_fallback(shared_context(call), &share));
    call->outputs[0] = mxCreateDoubleScalar(share);
}

void command_memory_info(const mex_call *call) {
    static const char *fields[] = {"allocated_bytes", "pool_bytes", "free_bytes"};
    blasgpu_memory_info info = {.size = sizeof info};
    check_status(call, blasgpu_get_memory_info(shared_context(call), &info));

    const size_t bytes[] = {info.allocated_bytes, info.pool_bytes, info.free_bytes};
    call->outputs[0] = mxCreateStructMatrix(1, 1, FIELD_COUNT(fields), fields);
    for (int i = 0; i < FIELD_COUNT(fields); ++i)
        mxSetFieldByNumber(call->outputs[0], 0, i, mxCreateDoubleScalar((double)bytes[i]));
}

void command_synchronize(const mex_call *call) {
    if (is_capturing()) fail(call, ID_CAPTURE, "a captured function cannot wait for the GPU");
    check_status(call, blasgpu_synchronize(shared_context(call)));
}

void command_release_workspace(const mex_call *call) {
    check_status(call, blasgpu_release_workspace(shared_context(call)));
}
