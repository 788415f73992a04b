/* CUDA takes back idle workspace for the program's allocations, but does not wait for a call that
 * has some. So an allocation that fails waits here, and tries again.
 *
 * Most programs link CUDA's runtime statically, which leaves no cudaMalloc to stand before. But
 * every runtime asks dlsym for the driver's cuGetProcAddress, and that for all the rest. */
#include <dlfcn.h>
#include <string.h>

#include "compat/contexts.h"
#include "compat/cublas/preloaded/call.h"
#include "compat/libraries.h"

enum { OUT_OF_MEMORY = 2 };

_Atomic bool has_served;

/* ---- Wrappers for the driver's functions, whose arguments all go in these registers ---- */

#define WORDS void *a, void *b, void *c, void *d, void *e
typedef int (*Function)(WORDS);

typedef struct {
    Function wrapper;
    _Atomic Function own;
    int (*_Atomic around)(Function own, WORDS);
} Slot;

/* The driver has a function for each version of a name, and for each kind of default stream. */
#define EACH_SLOT(X)                                                                               \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
enum { SLOTS = 16 };
static Slot slots[SLOTS];

#define DEFINE_WRAPPER(i)                                                                          \
    static int wrapper_##i(WORDS) { return slots[i].around(slots[i].own, a, b, c, d, e); }
EACH_SLOT(DEFINE_WRAPPER)
#define SLOT(i) {.wrapper = wrapper_##i},
static Slot slots[SLOTS] = {EACH_SLOT(SLOT)};

static Function wrapped(Function own, int (*around)(Function, WORDS)) {
    for (Slot *slot = slots; own && slot < slots + SLOTS; slot++) {
        Function found = NULL;
        if (!atomic_compare_exchange_strong(&slot->own, &found, own) && found != own) continue;
        slot->around = around;
        return slot->wrapper;
    }
    return own;
}

static bool release_workspace(void) {
    blasgpu_context *context;
    if (borrow_guest_context(&context) != BLASGPU_SUCCESS) return false;
    const bool is_released = CORE(blasgpu_set_stream)(context, NULL) == BLASGPU_SUCCESS &&
                             CORE(blasgpu_release_workspace)(context) == BLASGPU_SUCCESS;
    return_guest_context(context);
    return is_released;
}

static int allocate(Function own, WORDS) {
    const int error = own(a, b, c, d, e);
    return error == OUT_OF_MEMORY && has_served && release_workspace() ? own(a, b, c, d, e) : error;
}

static int get_address(Function own, void *name, void *address, void *c, void *d, void *e) {
    static const char *const ALLOCATORS[] = {"cuMemAlloc",      "cuMemAllocPitch",
                                             "cuMemAllocAsync", "cuMemAllocFromPoolAsync",
                                             "cuMemCreate",     "cuArray3DCreate"};
    const int error = own(name, address, c, d, e);
    if (error) return error;
    Function *found = address;
    if (strcmp(name, "cuGetProcAddress") == 0) *found = wrapped(*found, get_address);
    for (size_t i = 0; i < sizeof ALLOCATORS / sizeof *ALLOCATORS; i++)
        if (strcmp(name, ALLOCATORS[i]) == 0) *found = wrapped(*found, allocate);
    return error;
}

/* ---- dlsym ---- */

#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

typedef void *(*Finder)(void *handle, const char *name);

/* That of another preloaded library, if it has one. */
static Finder next_dlsym(void) {
    static _Atomic Finder next;
    if (!next) next = ((Finder)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC))(RTLD_NEXT, "dlsym");
    return next;
}

/* Its own allocations hold locks that release_workspace needs. */
__attribute__((noinline)) static bool is_core(const void *address) {
    Library library;
    find_library(address, &library);
    return strstr(library.path, "libblasgpu.so");
}

BLASGPU_API void *dlsym(void *handle, const char *name) {
    /* A sanitizer asks with these two handles, before its own strcmp works. */
    const bool is_for_driver =
        handle != RTLD_NEXT && handle != RTLD_DEFAULT &&
        (strcmp(name, "cuGetProcAddress_v2") == 0 || strcmp(name, "cuGetProcAddress") == 0);
    if (is_for_driver && !is_core(__builtin_return_address(0)))
        return wrapped(next_dlsym()(handle, name), get_address);
    /* It must be a jump, since those handles go by the return address. */
    return next_dlsym()(handle, name);
}
