/* cuBLAS's legacy interface, served by blasgpu. docs/cublas.md says what it covers.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names different arguments, so include just one"
#endif

#include "cublas_helpers.h"

typedef cublasStatus_t cublasStatus;

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
/* The last failure of a routine on this thread, which it then forgets. */
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int *version);
/* Without a GPU, this is host memory. */
cublasStatus cublasAlloc(int n, int element_bytes, void **pointer);
cublasStatus cublasFree(void *pointer);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

#include "cublas_legacy_routines.h"

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
