#include "compat/failures.h"

#include <stdio.h>
#include <string.h>

_Thread_local const char *xerbla_reason;

/* The core's message without the name of its own function, which the caller never used. */
static const char *reason(void) {
    const char *message = blasgpu_last_error();
    const char *colon = strstr(message, ": ");
    return colon && strncmp(message, "blasgpu_", strlen("blasgpu_")) == 0 ? colon + 2 : message;
}

/* Not through xerbla, which would blame an argument, and which many programs silence. */
static void report_no_result(const char *routine) {
    fprintf(stderr, "blasgpu: %.*s failed, and gave NO RESULT: %s\n", (int)strcspn(routine, " "),
            routine, reason());
}

void report_to_fortran(const char *routine, int skipped, int letters) {
    const int position = blasgpu_last_error_argument() - skipped;
    if (position < 1) {
        report_no_result(routine);
        return;
    }
    /* The core speaks of a flag as an enum. */
    xerbla_reason = position <= letters ? "the routine takes no such letter there" : reason();
    xerbla_(routine, &position, strlen(routine));
    xerbla_reason = NULL;
}

void report_to_cblas(const char *routine) {
    const int position = blasgpu_last_error_argument() - 1;
    if (position < 1) {
        report_no_result(routine);
        return;
    }
    /* Handlers written for Netlib's CBLAS exchange some positions while this is set, to undo its
     * exchange of row-major arguments. Ours is the caller's position already. */
    RowMajorStrg = 0;
    cblas_xerbla(position, routine, "%s\n", reason());
}
