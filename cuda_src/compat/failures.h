/* Tells the program of the core's last failure, and of its warnings. */
#ifndef COMPAT_FAILURES_H
#define COMPAT_FAILURES_H

#include <stdbool.h>

#include "blasgpu.h"

/* A routine as its caller knows it. */
typedef struct {
    const char *name; /* for xerbla: CBLAS's, or Fortran's in upper case and padded with blanks */
    int skipped;      /* the core's arguments before the caller's */
    /* For each of the caller's: L for a letter, I for an integer or enum, and - for the rest. */
    const char *kinds;
    bool is_product;
} Signature;

/* The core's message without its own function's name and positions, which the caller never used.
 * It lasts until this thread asks again. */
const char *failure_reason(void);

/* Calls xerbla, unless the failure is none of those that BLAS defines. */
bool report_illegal_argument(const Signature *signature);

/* Each is printed once in a process. */
void warn_of_fallback(const char *routine, const char *instead, const char *reason);
void print_core_warnings(blasgpu_context *context);

/* Why this thread is reporting an argument to xerbla_, which has no parameter for that. */
extern _Thread_local const char *xerbla_reason;

/* From this library, calls reach those in handlers.c, unless the program itself defines them. */
BLASGPU_API void xerbla_(const char *routine, const int *position, size_t length);
BLASGPU_API void cblas_xerbla(int position, const char *routine, const char *format, ...);
BLASGPU_API extern int RowMajorStrg;

#endif
