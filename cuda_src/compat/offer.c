#include "compat/offer.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#include "compat/core.h"
#include "compat/environment.h"
#include "compat/failures.h"
#include "compat/libraries.h"

/* The core would decline any less, but takes microseconds to say so. */
static const double LEAST_WORK = 1 << 24;

/* The core's own OpenBLAS may have the names that we export. */
static _Thread_local bool is_inside_core;

static pthread_key_t context_key;
static bool has_context_key;

static void destroy_context(void *context) { CORE(blasgpu_context_destroy)(context); }

static void create_context_key(void) {
    has_context_key = pthread_key_create(&context_key, destroy_context) == 0;
}

static void warn_of_ignored_tuning(blasgpu_context *context) {
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    blasgpu_tuning_info info = {.size = sizeof info, .problem = ""};
    CORE(blasgpu_get_tuning_info)(context, &info);
    if (*info.problem && !atomic_flag_test_and_set(&warned))
        fprintf(stderr, "blasgpu: %s\n", info.problem);
}

/* Not the default context, whose settings and records belong to a program that uses blasgpu. */
static blasgpu_context *context_for_offers(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_context_key);
    if (!has_context_key) return NULL;
    blasgpu_context *context = pthread_getspecific(context_key);
    if (context || CORE(blasgpu_context_create)(&context) != BLASGPU_SUCCESS) return context;
    warn_of_ignored_tuning(context);
    if (CORE(blasgpu_set_gpu_only)(context, 1) == BLASGPU_SUCCESS &&
        pthread_setspecific(context_key, context) == 0)
        return context;
    destroy_context(context);
    return NULL;
}

static void warn_once(const Route *route) {
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&warned)) return;
    fprintf(stderr, "blasgpu: %s falls back to the program's own BLAS: %s\n", route->symbol->name,
            failure_reason());
}

bool begin_offer(Offer *offer, const Route *route, double work) {
    offer->context = NULL;
    if (route->target && is_inside_core) return false;
    if (route->target && !backend_is_named()) {
        if (work < LEAST_WORK) return false;
        offer->context = context_for_offers();
        if (!offer->context) return warn_once(route), false;
        /* The program may look for exceptions afterwards, as NumPy does, or even trap them.
         * libm comes with the core, and linking it would slow the start of every process. */
        CORE(feholdexcept)(&offer->floating_point);
    }
    is_inside_core = true;
    return true;
}

Verdict end_offer(Offer *offer, const Route *route, blasgpu_status status, bool reads_output) {
    is_inside_core = false;
    if (!offer->context) return status == BLASGPU_SUCCESS ? SERVED : FAILED;
    /* A call on managed memory is only queued. */
    const bool has_run = status == BLASGPU_SUCCESS;
    if (has_run) status = CORE(blasgpu_synchronize)(offer->context);
    CORE(fesetenv)(&offer->floating_point);

    if (status == BLASGPU_SUCCESS) return SERVED;
    if (status == BLASGPU_ERROR_DECLINED || core_error_argument()) return TO_FORWARD;
    if (reads_output && (has_run || core_error_changed_output())) return FAILED;
    warn_once(route);
    return TO_FORWARD;
}

bool core_takes_offers(void) {
    if (is_inside_core) return false;
    if (backend_is_named()) return true;
    blasgpu_device_info first_gpu = {.size = sizeof first_gpu};
    return CORE(blasgpu_get_device_info)(0, &first_gpu) == BLASGPU_SUCCESS;
}

void log_route(const Route *route, const char *action, const char *sizes, ...) {
    char text[128];
    va_list values;
    va_start(values, sizes);
    vsnprintf(text, sizeof text, sizes, values);
    va_end(values);
    Library library;
    find_library(route->target, &library);
    fprintf(stderr, "%s %s: %s %s\n", route->symbol->name, text, action, library.path);
}
