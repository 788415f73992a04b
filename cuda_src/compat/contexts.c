#include "compat/contexts.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "compat/core.h"

static pthread_key_t keys[SIDES];
static bool has_key[SIDES];

static void destroy_context(void *context) { CORE(blasgpu_context_destroy)(context); }

static void create_keys(void) {
    for (Side side = 0; side < SIDES; side++)
        has_key[side] = pthread_key_create(&keys[side], destroy_context) == 0;
}

blasgpu_status context_for(Side side, blasgpu_context **context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_keys);
    if (!has_key[side]) return BLASGPU_ERROR_OUT_OF_MEMORY;
    if ((*context = pthread_getspecific(keys[side]))) return BLASGPU_SUCCESS;

    blasgpu_status status = CORE(blasgpu_context_create)(context);
    if (status != BLASGPU_SUCCESS) return status;
    status = side == GPU_ONLY ? CORE(blasgpu_set_gpu_only)(*context, 1)
                              : CORE(blasgpu_set_backend)(*context, BLASGPU_BACKEND_CPU);
    if (status == BLASGPU_SUCCESS && pthread_setspecific(keys[side], *context) != 0)
        status = BLASGPU_ERROR_OUT_OF_MEMORY;
    if (status != BLASGPU_SUCCESS) destroy_context(*context);
    return status;
}

enum { MOST_IDLE_GUESTS = 256 };
static _Atomic(blasgpu_context *) idle_guests[MOST_IDLE_GUESTS];

blasgpu_status borrow_guest_context(blasgpu_context **context) {
    for (int i = 0; i < MOST_IDLE_GUESTS; i++)
        if (idle_guests[i] && (*context = atomic_exchange(&idle_guests[i], NULL)))
            return BLASGPU_SUCCESS;
    blasgpu_status status = CORE(blasgpu_context_create)(context);
    if (status != BLASGPU_SUCCESS) return status;
    status = CORE(blasgpu_set_guest)(*context, 1);
    if (status == BLASGPU_SUCCESS) status = CORE(blasgpu_set_option)(*context, "log", "0");
    if (status != BLASGPU_SUCCESS) destroy_context(*context);
    return status;
}

void return_guest_context(blasgpu_context *context) {
    for (int i = 0; i < MOST_IDLE_GUESTS; i++)
        if (atomic_compare_exchange_strong(&idle_guests[i], &(blasgpu_context *){NULL}, context))
            return;
    destroy_context(context);
}
