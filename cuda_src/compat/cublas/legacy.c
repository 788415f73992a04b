#include "legacy.h"

#include "handle.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cublasHandle_t shared;
static _Thread_local cublasStatus_t last_failure;

cublasHandle_t legacy_handle(void) {
    pthread_mutex_lock(&lock);
    if (!shared) cublasCreate_v2(&shared);
    const cublasHandle_t handle = shared;
    pthread_mutex_unlock(&lock);
    return handle;
}

void remember(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) last_failure = status;
}

cublasStatus cublasInit(void) {
    return legacy_handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus cublasShutdown(void) {
    pthread_mutex_lock(&lock);
    const cublasStatus_t status = cublasDestroy_v2(shared);
    shared = NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

cublasStatus cublasGetError(void) {
    const cublasStatus_t status = last_failure;
    last_failure = CUBLAS_STATUS_SUCCESS;
    return status;
}

cublasStatus cublasGetVersion(int *version) { return cublasGetVersion_v2(NULL, version); }

cublasStatus cublasSetKernelStream(cudaStream_t stream) {
    return cublasSetStream_v2(legacy_handle(), stream);
}

static blasgpu_status allocate(int n, int element_bytes, void **pointer) {
    RETURN_IF_FAILED(require_at_least(n, 0, "n"));
    RETURN_IF_FAILED(require_at_least(element_bytes, 1, "element_bytes"));
    return blasgpu_malloc(NULL, pointer, (size_t)n * (size_t)element_bytes);
}

cublasStatus cublasAlloc(int n, int element_bytes, void **pointer) {
    return reported(__func__, allocate(n, element_bytes, pointer));
}

cublasStatus cublasFree(void *pointer) { return reported(__func__, blasgpu_free(NULL, pointer)); }
