/* The legacy interface has a stream in each CUDA context, and no function that tells it. */
#include "compat/cublas/preloaded/call.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef unsigned long long ContextId;

typedef struct Entry {
    ContextId context;
    _Atomic cudaStream_t stream;
    struct Entry *next;
} Entry;

static _Atomic(Entry *) entries;
static _Atomic bool has_lost_one;

static ContextId current_context(void) {
    ContextId id = 0;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int (*get_id)(void *, ContextId *) = driver ? dlsym(driver, "cuCtxGetId") : NULL;
    if (get_id) get_id(NULL, &id);
    return id;
}

static Entry *entry_of(ContextId context) {
    Entry *entry = entries;
    while (entry && entry->context != context) entry = entry->next;
    return entry;
}

static void remember(cudaStream_t stream) {
    const ContextId context = current_context();
    Entry *entry = entry_of(context);
    if (entry) {
        entry->stream = stream;
    } else if ((entry = malloc(sizeof *entry))) {
        *entry = (Entry){context, stream, entries};
        while (!atomic_compare_exchange_weak(&entries, &entry->next, entry)) continue;
    } else {
        has_lost_one = true;
    }
}

bool find_legacy_stream(cudaStream_t *stream) {
    *stream = NULL;
    if (!entries) return !has_lost_one;
    /* A thread that has not used CUDA yet has no context, and so finds no entry. */
    const Entry *entry = entry_of(current_context());
    if (entry) *stream = entry->stream;
    return entry && !has_lost_one;
}

cublasStatus_t set_kernel_stream(Call *call, cudaStream_t stream) {
    cublasStatus_t (*own)(cudaStream_t) = OWN(call, cublasSetKernelStream);
    const cublasStatus_t status = own(stream);
    if (!status) remember(stream);
    return status;
}

cublasStatus_t shut_down(Call *call) {
    cublasStatus_t (*own)(void) = OWN(call, cublasShutdown);
    const cublasStatus_t status = own();
    if (!status && entries) remember(NULL);
    return status;
}
