#include "handle.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char refusal[200];

blasgpu_status refuse(blasgpu_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal, sizeof refusal, format, arguments);
    va_end(arguments);
    return status;
}

blasgpu_status require_pointer(const void *pointer, const char *name) {
    return pointer ? BLASGPU_SUCCESS : refuse(BLASGPU_ERROR_INVALID_ARGUMENT, "%s is NULL", name);
}

blasgpu_status require_at_least(int64_t value, int64_t least, const char *name) {
    if (value >= least) return BLASGPU_SUCCESS;
    return refuse(BLASGPU_ERROR_INVALID_ARGUMENT,
                  "%s is %" PRId64 ", but must be at least %" PRId64, name, value, least);
}

cublasStatus_t reported(const char *function, blasgpu_status status) {
    if (status == BLASGPU_SUCCESS) return CUBLAS_STATUS_SUCCESS;
    fprintf(stderr, "%s: %s\n", function, refusal[0] ? refusal : blasgpu_last_error());
    refusal[0] = '\0';
    switch (status) {
    case BLASGPU_ERROR_INVALID_ARGUMENT: return CUBLAS_STATUS_INVALID_VALUE;
    case BLASGPU_ERROR_NOT_SUPPORTED: return CUBLAS_STATUS_NOT_SUPPORTED;
    case BLASGPU_ERROR_OUT_OF_MEMORY: return CUBLAS_STATUS_ALLOC_FAILED;
    case BLASGPU_ERROR_BACKEND_UNAVAILABLE: return CUBLAS_STATUS_NOT_INITIALIZED;
    case BLASGPU_ERROR_DEVICE: return CUBLAS_STATUS_EXECUTION_FAILED;
    default: return CUBLAS_STATUS_INTERNAL_ERROR;
    }
}

void enter(cublasHandle_t handle) { pthread_mutex_lock(&handle->lock); }

cublasStatus_t leave(cublasHandle_t handle, const char *function, blasgpu_status status) {
    pthread_mutex_unlock(&handle->lock);
    const char *warning = blasgpu_take_warning();
    if (warning) fprintf(stderr, "%s\n", warning);
    return reported(function, status);
}

static bool is_on_host(const void *pointer) {
    int place = BLASGPU_HOST;
    blasgpu_pointer_device(pointer, &place);
    return place == BLASGPU_HOST;
}

blasgpu_status hold(cublasHandle_t handle, const char *name, const void **scalar, number *copy,
                    size_t bytes) {
    if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE && *scalar && !is_on_host(*scalar))
        return BLASGPU_SUCCESS;
    RETURN_IF_FAILED(fetch(handle, name, *scalar, copy, bytes));
    *scalar = copy;
    return BLASGPU_SUCCESS;
}

blasgpu_status release(cublasHandle_t handle, const void *values) {
    const bool waits = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST && !is_on_host(values);
    return waits ? blasgpu_synchronize(handle->ctx) : BLASGPU_SUCCESS;
}

blasgpu_status fetch(cublasHandle_t handle, const char *name, const void *scalar, void *value,
                     size_t bytes) {
    RETURN_IF_FAILED(require_pointer(scalar, name));
    if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
        if (!is_on_host(scalar)) return blasgpu_copy(handle->ctx, value, scalar, bytes);
        /* It is pinned, and earlier work may be writing it. */
        RETURN_IF_FAILED(blasgpu_synchronize(handle->ctx));
    }
    memcpy(value, scalar, bytes);
    return BLASGPU_SUCCESS;
}

void set_strictness(cublasHandle_t handle, bool is_pedantic) {
    is_pedantic |= (handle->math_mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) ==
                   CUBLAS_PEDANTIC_MATH;
    blasgpu_set_accuracy(handle->ctx,
                         is_pedantic ? BLASGPU_ACCURACY_STRICT : handle->usual_accuracy);
}

static blasgpu_status start(cublasHandle_t handle) {
    const char *accuracy;
    RETURN_IF_FAILED(blasgpu_context_create(&handle->ctx));
    RETURN_IF_FAILED(blasgpu_get_option(handle->ctx, "accuracy", &accuracy));
    handle->usual_accuracy = strcmp(accuracy, "strict") == 0 ? BLASGPU_ACCURACY_STRICT
                             : strcmp(accuracy, "fast") == 0 ? BLASGPU_ACCURACY_FAST
                                                             : BLASGPU_ACCURACY_STANDARD;
    return blasgpu_set_stream(handle->ctx, NULL);
}

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
    if (!handle) return reported(__func__, require_pointer(handle, "handle"));
    const cublasHandle_t made = calloc(1, sizeof *made);
    if (!made) return CUBLAS_STATUS_ALLOC_FAILED;
    pthread_mutex_init(&made->lock, NULL);
    if (reported(__func__, start(made))) {
        cublasDestroy_v2(made);
        return CUBLAS_STATUS_NOT_INITIALIZED;
    }
    *handle = made;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    const cublasStatus_t status = reported(__func__, blasgpu_context_destroy(handle->ctx));
    pthread_mutex_destroy(&handle->lock);
    free(handle);
    return status;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version) {
    (void)handle;
    if (version) *version = CUBLAS_VERSION;
    return reported(__func__, require_pointer(version, "version"));
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes) {
    (void)workspace, (void)bytes;
    return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

static blasgpu_status require_up_to(unsigned mode, unsigned most) {
    if (mode <= most) return BLASGPU_SUCCESS;
    return refuse(BLASGPU_ERROR_INVALID_ARGUMENT, "mode is %d, but must be from 0 to %u", (int)mode,
                  most);
}

/* `check` may refuse the value, and `then` follows a change. */
#define DEFINE_SETTING(Name, Type, field, check, then)                                             \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value) {                            \
        if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;                                         \
        enter(handle);                                                                             \
        const blasgpu_status status = check;                                                       \
        if (!status) handle->field = value, then;                                                  \
        return leave(handle, __func__, status);                                                    \
    }                                                                                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *value) {                           \
        if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;                                         \
        enter(handle);                                                                             \
        if (value) *value = handle->field;                                                         \
        return leave(handle, __func__, require_pointer(value, "the result"));                      \
    }

DEFINE_SETTING(Stream_v2, cudaStream_t, stream, blasgpu_set_stream(handle->ctx, value), (void)0)
DEFINE_SETTING(PointerMode_v2, cublasPointerMode_t, pointer_mode,
               require_up_to(value, CUBLAS_POINTER_MODE_DEVICE), (void)0)
DEFINE_SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode,
               require_up_to(value, CUBLAS_ATOMICS_ALLOWED), (void)0)
DEFINE_SETTING(MathMode, cublasMath_t, math_mode,
               require_up_to(value & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION,
                             CUBLAS_TF32_TENSOR_OP_MATH),
               set_strictness(handle, false))
