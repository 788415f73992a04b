#include "compat/failures.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compat/core.h"

_Thread_local const char *xerbla_reason;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

const char *failure_reason(void) {
    static _Thread_local char reason[512];
    const char *message = core_error(), *colon = strstr(message, ": ");
    if (colon && starts_with(message, "blasgpu_")) message = colon + 2;
    snprintf(reason, sizeof reason, "%s", message);
    char *position = strstr(reason, " (argument ");
    if (position) *position = 0;
    return reason;
}

bool report_illegal_argument(const Signature *signature) {
    const int position = core_error_argument() - signature->skipped;
    if (position < 1 || position > (int)strlen(signature->kinds)) return false;
    const char kind = signature->kinds[position - 1];
    if (kind == '-') return false;
    if (starts_with(signature->name, "cblas_")) {
        /* Handlers written for Netlib's CBLAS exchange some positions while this is set, to undo
         * its exchange of row-major arguments. Ours is the caller's position already. */
        RowMajorStrg = 0;
        cblas_xerbla(position, signature->name, "%s\n", failure_reason());
        return true;
    }
    /* The core speaks of a flag as an enum. */
    xerbla_reason = kind == 'L' ? "the routine takes no such letter there" : failure_reason();
    xerbla_(signature->name, &position, strlen(signature->name));
    xerbla_reason = NULL;
    return true;
}

void warn_of_fallback(const char *routine, const char *instead, const char *reason) {
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&warned))
        fprintf(stderr, "blasgpu: %s falls back to %s: %s\n", routine, instead, reason);
}

void print_core_warnings(blasgpu_context *context) {
    static atomic_flag has_asked_of_tuning = ATOMIC_FLAG_INIT;
    blasgpu_tuning_info tuning = {.size = sizeof tuning, .problem = ""};
    if (!atomic_flag_test_and_set(&has_asked_of_tuning))
        CORE(blasgpu_get_tuning_info)(context, &tuning);
    if (*tuning.problem) fprintf(stderr, "blasgpu: %s\n", tuning.problem);

    const char *warning = core_warning();
    if (!warning) return;
    const char *printed_by_run = getenv("PYBLASGPU_RUN_WARNING");
    if (!printed_by_run || strcmp(warning, printed_by_run) != 0)
        fprintf(stderr, "blasgpu: %s\n", warning);
}
