#include "machine.h"

#include "check.h"

#include <stdlib.h>
#include <string.h>

bool on_gpu(void) {
    const char *backend = getenv("BLASGPU_BACKEND");
    return backend && strcmp(backend, "cuda") == 0;
}

bool on_hopper(void) { return on_gpu() && first_device().capability_major == 9; }

static bool acts_as(const char *generation) {
    const char *kernels = getenv("BLASGPU_KERNELS");
    return kernels && strcmp(kernels, generation) == 0;
}

bool has_split_kernel(void) { return on_hopper() && !acts_as("sm86"); }

const char *plain_kernel(void) { return on_gpu() ? PLAIN_KERNEL : CPU_KERNEL; }

const char *tuned_kernel(void) {
    if (!on_hopper()) return standard_kernel();
    if (acts_as("sm86")) return "cuda [sc]gemm fma |" INT8_KERNEL "|" HALF_KERNEL;
    return SPLIT_KERNEL "|cuda [dz]gemm (fp64-mma|int8) |" HALF_KERNEL;
}

const char *standard_kernel(void) {
    if (!on_gpu() || first_device().capability_major < 8) return plain_kernel();
    return PLAIN_KERNEL "|" SPLIT_KERNEL "|" FP64_KERNEL "|" INT8_KERNEL "|" HALF_KERNEL;
}

const char *scale_kernel(void) { return on_gpu() ? "cuda [a-z0-9]+ scale" : "cpu [a-z0-9]+ scale"; }
const char *no_kernel(void) { return on_gpu() ? "cuda [a-z0-9]+ none" : "cpu [a-z0-9]+ none"; }

blasgpu_device_info first_device(void) {
    blasgpu_device_info info = {.size = sizeof info};
    CHECK_OK(blasgpu_get_device_info(0, &info));
    return info;
}

blasgpu_context *new_context(void) {
    blasgpu_context *ctx = NULL;
    if (!CHECK_OK(blasgpu_context_create(&ctx)) || !CHECK(ctx != NULL)) exit(finish());
    return ctx;
}

blasgpu_context *context_with(const char *setting, const char *value) {
    blasgpu_context *ctx = new_context();
    CHECK_OK(blasgpu_set_option(ctx, setting, value));
    return ctx;
}

blasgpu_transfer_info last_transfer(blasgpu_context *ctx) {
    blasgpu_transfer_info info = {sizeof info, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    CHECK_OK(blasgpu_last_transfer(ctx, &info));
    return info;
}

double last_fallback(blasgpu_context *ctx) {
    double share = -1;
    CHECK_OK(blasgpu_last_fallback(ctx, &share));
    return share;
}

size_t workspace_size(blasgpu_context *ctx) {
    size_t bytes = SIZE_MAX;
    CHECK_OK(blasgpu_workspace_size(ctx, &bytes));
    return bytes;
}

blasgpu_memory_info memory_info(blasgpu_context *ctx) {
    blasgpu_memory_info info = {sizeof info, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    CHECK_OK(blasgpu_get_memory_info(ctx, &info));
    return info;
}

void *stream_of(blasgpu_context *ctx) {
    void *stream = &stream;
    CHECK_OK(blasgpu_get_stream(ctx, &stream));
    return stream;
}
