#include "compat/attempt.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "compat/contexts.h"
#include "compat/conventions.h"
#include "compat/ending.h"
#include "compat/environment.h"
#include "compat/libraries.h"

/* Older versions of OpenBLAS try for ever to map their buffer, which has up to 128 MB. */
static bool could_hang(const void *function) {
    const size_t bytes = 130 << 20;
    if (!function_beside(function, "openblas_get_config")) return false;
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room == MAP_FAILED || munmap(room, bytes) != 0;
}

static bool can_stand_in(const void *function, const void *state) {
    const Attempt *attempt = state;
    /* A decorated name settles the width, and returns nothing. */
    const bool is_decorated = strstr(attempt->name, "scipy_") || strstr(attempt->name, "64_");
    return (is_decorated || (!attempt->has_wide_integers && has_our_conventions(function))) &&
           !could_hang(function);
}

/* The program may have named a back end in the default context, through the C interface. */
static bool is_on_auto(void) {
    return core_is_missing() ? !backend_is_named() : core_setting_is(NULL, "backend", "auto");
}

static bool recover(Attempt *attempt, blasgpu_status status, bool needs_output) {
    static _Thread_local char first_reason[512];
    static _Thread_local bool is_fallback;
    const bool is_first = !attempt->context;
    if (status == BLASGPU_SUCCESS) {
        if (is_fallback) warn_of_fallback(attempt->name, "the CPU", first_reason);
        return false;
    }
    if (is_first && report_illegal_argument(attempt->signature)) return false;
    if (is_first) snprintf(first_reason, sizeof first_reason, "%s", failure_reason());
    /* A bad setting, or an array that is not where the back end can reach it. */
    const bool is_refused = status == BLASGPU_ERROR_INVALID_ARGUMENT;
    if (is_refused || (needs_output && core_error_changed_output()))
        end_program(attempt->name, first_reason);

    if (is_first) {
        const bool opencl_lacks_it = status == BLASGPU_ERROR_NOT_SUPPORTED &&
                                     !attempt->signature->is_product &&
                                     core_setting_is(NULL, "backend", "opencl");
        is_fallback = !opencl_lacks_it;
        if (is_fallback && !is_on_auto()) end_program(attempt->name, first_reason);
        if (context_for(CPU_ONLY, &attempt->context) == BLASGPU_SUCCESS) return true;
    }
    attempt->other = any_blas_function(attempt->name, can_stand_in, attempt);
    if (!attempt->other) end_program(attempt->name, first_reason);
    warn_of_fallback(attempt->name, "another BLAS", first_reason);
    return false;
}

bool must_try_again(Attempt *attempt, blasgpu_status status, bool needs_output) {
    if (status != BLASGPU_SUCCESS || attempt->context)
        return recover(attempt, status, needs_output);
    if (CORE(blasgpu_last_backend)(NULL) == BLASGPU_BACKEND_CUDA) wait_for_result(attempt);
    return false;
}

void wait_for_result(const Attempt *attempt) {
    const blasgpu_status status = CORE(blasgpu_synchronize)(attempt->context);
    /* It refuses to wait while the program records a graph. */
    if (status != BLASGPU_SUCCESS && status != BLASGPU_ERROR_NOT_SUPPORTED)
        end_program(attempt->name, failure_reason());
}

static bool starts_within(Span inner, Span outer, size_t element_bytes) {
    const uintptr_t offset = (uintptr_t)inner.data - (uintptr_t)outer.data;
    return offset < (uintptr_t)outer.runs * outer.ld * element_bytes;
}

bool spans_meet(Span first, Span second, size_t element_bytes) {
    return starts_within(first, second, element_bytes) ||
           starts_within(second, first, element_bytes);
}
