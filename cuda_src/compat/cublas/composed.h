/* The routines that are no single call of the core. Each takes its routine's type, and then
 * cuBLAS's arguments. The generated entry points call them with the handle entered. */
#ifndef COMPOSED_H
#define COMPOSED_H

#include "description.h"
#include "handle.h"

/* ---- vectors.c. `index` has `index_type` ---- */

blasgpu_status amax(cublasHandle_t handle, blasgpu_type type, int64_t n, const void *x,
                    int64_t incx, void *index, blasgpu_type index_type);
blasgpu_status amin(cublasHandle_t handle, blasgpu_type type, int64_t n, const void *x,
                    int64_t incx, void *index, blasgpu_type index_type);
/* These three are for complex types. */
blasgpu_status rot(cublasHandle_t handle, blasgpu_type type, int64_t n, void *x, int64_t incx,
                   void *y, int64_t incy, const void *c, const void *s);
blasgpu_status symv(cublasHandle_t handle, blasgpu_type type, cublasFillMode_t uplo, int64_t n,
                    const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx,
                    const void *beta, void *y, int64_t incy);
blasgpu_status syr2(cublasHandle_t handle, blasgpu_type type, cublasFillMode_t uplo, int64_t n,
                    const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy,
                    void *a, int64_t lda);

/* ---- matrices.c ---- */

blasgpu_status trmm(cublasHandle_t handle, blasgpu_type type, cublasSideMode_t side,
                    cublasFillMode_t uplo, cublasOperation_t transa, cublasDiagType_t diag,
                    int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                    const void *b, int64_t ldb, void *c, int64_t ldc);
blasgpu_status geam(cublasHandle_t handle, blasgpu_type type, cublasOperation_t transa,
                    cublasOperation_t transb, int64_t m, int64_t n, const void *alpha,
                    const void *a, int64_t lda, const void *beta, const void *b, int64_t ldb,
                    void *c, int64_t ldc);

/* ---- gemm.c ---- */

blasgpu_status multiply(cublasHandle_t handle, const product *given);

/* ---- transfers.c ---- */

blasgpu_status copy_vector(int64_t n, int64_t element_bytes, const void *x, int64_t incx, void *y,
                           int64_t incy, cudaStream_t stream);
blasgpu_status copy_matrix(int64_t rows, int64_t cols, int64_t element_bytes, const void *a,
                           int64_t lda, void *b, int64_t ldb, cudaStream_t stream);

#endif
