/* A handle, and what every call does around its work. */
#ifndef HANDLE_H
#define HANDLE_H

#include "flags.h"
#include "numbers.h"

#include <cublas_helpers.h>
#include <pthread.h>
#include <stdbool.h>

struct cublasContext {
    blasgpu_context *ctx;
    pthread_mutex_t lock; /* threads may share a handle, but not a context */
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math_mode;
    cublasAtomicsMode_t atomics_mode;
    blasgpu_accuracy usual_accuracy; /* as the environment gave it */
};

/* A call on a handle lies between these two. */
void enter(cublasHandle_t handle);
cublasStatus_t leave(cublasHandle_t handle, const char *function, blasgpu_status status);
/* Says on stderr why a call has failed, since old programs seldom ask. */
cublasStatus_t reported(const char *function, blasgpu_status status);

/* For a failure that the core has not seen. */
blasgpu_status refuse(blasgpu_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
blasgpu_status require_pointer(const void *pointer, const char *name);
blasgpu_status require_at_least(int64_t value, int64_t least, const char *name);

/* Points `*scalar` at what the core may read when it likes: device memory, or else `copy`. */
blasgpu_status hold(cublasHandle_t handle, const char *name, const void **scalar, number *copy,
                    size_t bytes);
/* In the host's pointer mode, a call must be done with `values` when it returns. If they are in
 * managed memory, the core has only queued it. */
blasgpu_status release(cublasHandle_t handle, const void *values);
/* Brings a scalar to the host. From device memory, that waits for the stream. */
blasgpu_status fetch(cublasHandle_t handle, const char *name, const void *scalar, void *value,
                     size_t bytes);
/* Until it is set back, as pedantic arithmetic asks. */
void set_strictness(cublasHandle_t handle, bool is_pedantic);

#define RETURN_IF_FAILED(call)                                                                     \
    do {                                                                                           \
        const blasgpu_status failure = call;                                                       \
        if (failure) return failure;                                                               \
    } while (0)

#endif
