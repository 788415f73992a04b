/* The one handle behind the legacy interface. */
#ifndef LEGACY_H
#define LEGACY_H

#include <cublas.h>

/* It is made at the first need. NULL if that fails. */
cublasHandle_t legacy_handle(void);
/* Keeps a failure for cublasGetError. */
void remember(cublasStatus_t status);

#endif
