/* cudaMalloc. CUDA takes back idle workspace itself, but does not wait for a call that has some. */
#include "compat/contexts.h"
#include "compat/cublas/preloaded/call.h"

#define OWN_RUNTIME(call, function) OWN_IN("libcudart.so", call, function)

enum { OUT_OF_MEMORY = 2 };

_Atomic bool has_served;

static bool release_workspace(void) {
    blasgpu_context *context;
    if (borrow_guest_context(&context) != BLASGPU_SUCCESS) return false;
    const bool is_released = CORE(blasgpu_set_stream)(context, NULL) == BLASGPU_SUCCESS &&
                             CORE(blasgpu_release_workspace)(context) == BLASGPU_SUCCESS;
    return_guest_context(context);
    return is_released;
}

int allocate(Call *call, void **pointer, size_t bytes) {
    int (*own)(void **, size_t) = OWN_RUNTIME(call, cudaMalloc);
    const int error = own(pointer, bytes);
    if (error != OUT_OF_MEMORY || !atomic_exchange(&has_served, false) || !release_workspace())
        return error;
    int (*forget_error)(void) = OWN_RUNTIME(call, cudaGetLastError);
    forget_error();
    return own(pointer, bytes);
}
