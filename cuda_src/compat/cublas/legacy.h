/* The one handle behind the legacy interface. */
#ifndef LEGACY_H
#define LEGACY_H

#include <cublas.h>

/* It is made at the first need. NULL if that fails. */
cublasHandle_t legacy_handle(void);
/* Keeps a failure for cublasGetError. */
void remember(cublasStatus_t status);
/* The place of a flag in `letters`, in either case, or else -1. */
int flag_of(char letter, const char *letters);

#endif
