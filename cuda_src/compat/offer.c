#include "compat/offer.h"

#include <stdarg.h>
#include <stdio.h>

#include "compat/contexts.h"
#include "compat/ending.h"
#include "compat/environment.h"
#include "compat/libraries.h"

/* The core would decline any less, but takes microseconds to say so. */
static const double LEAST_WORK = 1 << 24;

/* The core's own OpenBLAS may have the names that we export. */
static _Thread_local bool is_inside_core;

static bool is_lapack(const Route *route) { return route->symbol->role == LAPACK; }

/* For a failure that has lost nothing. An argument is for the program's own library to judge. */
static void leave_to_own(const Route *route, blasgpu_status status) {
    if (status == BLASGPU_ERROR_DECLINED || core_error_argument()) return;
    const char *routine = route->symbol->name;
    if (status == BLASGPU_ERROR_INVALID_ARGUMENT) end_program(routine, failure_reason());
    const char *own = is_lapack(route) ? "the program's own LAPACK" : "the program's own BLAS";
    warn_of_fallback(routine, own, failure_reason());
}

static bool has_context(const Route *route, blasgpu_context **context) {
    const blasgpu_status status = context_for(GPU_ONLY, context);
    if (status != BLASGPU_SUCCESS) leave_to_own(route, status);
    return status == BLASGPU_SUCCESS;
}

bool begin_offer(Offer *offer, const Route *route, const Signature *signature, double work) {
    offer->route = route;
    offer->attempt =
        (Attempt){route->symbol->name, signature, route->has_wide_integers, NULL, route->target};
    offer->own = route->target && !backend_is_named() ? route->target : NULL;
    offer->is_large = work >= LEAST_WORK;
    if (route->target && is_inside_core) return false;
    if (offer->own) {
        if (!offer->is_large || !has_context(route, &offer->attempt.context)) return false;
        /* The program may look for exceptions afterwards, as NumPy does, or even trap them.
         * libm comes with the core, and linking it would slow the start of every process. */
        CORE(feholdexcept)(&offer->floating_point);
    }
    offer->attempt.other = NULL;
    is_inside_core = true;
    return true;
}

static void end_offer(Offer *offer, blasgpu_status status, bool needs_output) {
    Attempt *attempt = &offer->attempt;
    if (status == BLASGPU_SUCCESS) wait_for_result(attempt);
    CORE(fesetenv)(&offer->floating_point);
    if (status == BLASGPU_SUCCESS) return;
    if (needs_output && core_error_changed_output()) end_program(attempt->name, failure_reason());
    leave_to_own(offer->route, status);
    attempt->other = offer->own;
}

bool must_offer_again(Offer *offer, blasgpu_status status, bool needs_output) {
    is_inside_core = false; /* a handler of an illegal argument need not return */
    if (offer->own)
        end_offer(offer, status, needs_output);
    else if (status != BLASGPU_SUCCESS && is_lapack(offer->route) && core_error_argument())
        offer->attempt.other = offer->route->target;
    else if (must_try_again(&offer->attempt, status, needs_output))
        return is_inside_core = true;
    if (offer->is_large) print_core_warnings(offer->attempt.context);
    return false;
}

void log_forwarding(const Route *route, const void *target, const char *sizes, ...) {
    char text[128];
    va_list values;
    va_start(values, sizes);
    vsnprintf(text, sizeof text, sizes, values);
    va_end(values);
    Library library;
    find_library(target, &library);
    fprintf(stderr, "%s %s: forwarded to %s\n", route->symbol->name, text, library.path);
}
