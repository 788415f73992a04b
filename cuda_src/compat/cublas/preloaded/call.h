/* A call that the program has made to its own cuBLAS, and that the core may serve in its place. */
#ifndef COMPAT_CUBLAS_CALL_H
#define COMPAT_CUBLAS_CALL_H

#include <fenv.h>

#include "compat/core.h"
#include "compat/cublas/description.h"
#include "compat/routes.h"

/* The version of the symbol that the caller was linked to. With dlsym, it has none. */
typedef enum { ANY_RELEASE, RELEASE_11, RELEASE_12, RELEASE_13, RELEASES } Release;

#define SYMBOL_OF(function, of) {.name = #function, .role = CUBLAS, .version = of}
#define IN_EACH_RELEASE(function, library)                                                         \
    {SYMBOL_OF(function, NULL), SYMBOL_OF(function, library ".11"),                                \
     SYMBOL_OF(function, library ".12"), SYMBOL_OF(function, library ".13")}

/* That function of the cuBLAS that `call` was meant for. */
#define OWN_IN(library, call, function)                                                            \
    __extension__({                                                                                \
        static Symbol symbols[RELEASES] = IN_EACH_RELEASE(function, library);                      \
        route_of(&symbols[(call)->release], (call)->caller)->target;                               \
    })
#define OWN(call, function) OWN_IN("libcublas.so", call, function)

typedef struct {
    const char *name;
    Release release;
    const void *caller;
    /* Where its stream and modes come from. With neither of these two, they are the next two. */
    cublasHandle_t handle;
    bool is_legacy;
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;

    cublasStatus_t status; /* once it has been served */
    blasgpu_context *context;
    struct Problem {
        const char *name;
        int64_t m, n, k, count, type;
    } problem;
    int place; /* of the output */
    number scalars[2];
    int scalars_taken;
    fenv_t floating_point;
} Call;

/* It leaves the rest, which is long, to the few calls that need it. */
static inline Call *start(Call *call, const char *name, Release release, const void *caller) {
    call->name = name, call->release = release, call->caller = caller;
    call->handle = NULL, call->is_legacy = false;
    call->pointer_mode = CUBLAS_POINTER_MODE_HOST, call->status = CUBLAS_STATUS_SUCCESS;
    return call;
}

/* A first look, which is all that most calls get. The functions below must follow it. */
bool is_promising(Call *call, struct Problem problem);

/* If this returns true, the core gets the call in `call->context`, and end_call its status. */
bool begin_call(Call *call, const void *output);
/* What to give the core for alpha or beta. NULL, which it refuses, if it could not be read in the
 * stream's order. */
const void *scalar_of(Call *call, const void *given, size_t bytes);
/* Whether the call has been served. If not, its output is as it was. */
bool end_call(Call *call, blasgpu_status status);

/* These too return whether it has been served. The second takes the first look itself. */
bool serve_desc(Call *call, blasgpu_gemm_desc desc);
bool serve_product(Call *call, const product *given);

/* What cublasSetKernelStream has set for the thread's GPU. False if that is not known. */
bool find_legacy_stream(cudaStream_t *stream);

/* Whether the core may hold memory that the program's allocations take back. */
extern _Atomic bool has_served;

/* ---- The exported functions that are not generated, each in every release ---- */

cublasStatus_t set_kernel_stream(Call *call, cudaStream_t stream);
cublasStatus_t shut_down(Call *call);
cublasStatus_t lt_matmul(Call *call, void *handle, void *operation, const void *alpha,
                         const void *a, void *a_layout, const void *b, void *b_layout,
                         const void *beta, const void *c, void *c_layout, void *d, void *d_layout,
                         const void *algorithm, void *workspace, size_t workspace_bytes,
                         cudaStream_t stream);

#endif
