/* The solvers of blasgpu. Include blasgpu.h, which has their rules.
 * Generated from cuda_src/routines/solvers.py. Do not edit.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
/* clang-format off */

/* A = P L U, with partial pivoting. L and U take the place of A. */
BLASGPU_API blasgpu_status blasgpu_sgetrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, float *a, int64_t lda, int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgetrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, double *a, int64_t lda, int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgetrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, void *a, int64_t lda, int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgetrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, void *a, int64_t lda, int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_sgetrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t m, int64_t n, float *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgetrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t m, int64_t n, double *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgetrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t m, int64_t n, void *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgetrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t m, int64_t n, void *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, int64_t count, int64_t *info);

/* B = op(A)^-1 B, from getrf's factors. */
BLASGPU_API blasgpu_status blasgpu_sgetrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t n, int64_t nrhs, const float *a, int64_t lda,
    const int64_t *ipiv, float *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgetrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t n, int64_t nrhs, const double *a, int64_t lda,
    const int64_t *ipiv, double *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgetrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t n, int64_t nrhs, const void *a, int64_t lda,
    const int64_t *ipiv, void *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgetrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t n, int64_t nrhs, const void *a, int64_t lda,
    const int64_t *ipiv, void *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_sgetrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_transpose trans, int64_t n, int64_t nrhs, const float *a,
    int64_t lda, int64_t stridea, const int64_t *ipiv, int64_t strideipiv, float *b, int64_t ldb,
    int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgetrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_transpose trans, int64_t n, int64_t nrhs, const double *a,
    int64_t lda, int64_t stridea, const int64_t *ipiv, int64_t strideipiv, double *b, int64_t ldb,
    int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgetrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_transpose trans, int64_t n, int64_t nrhs, const void *a,
    int64_t lda, int64_t stridea, const int64_t *ipiv, int64_t strideipiv, void *b, int64_t ldb,
    int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgetrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_transpose trans, int64_t n, int64_t nrhs, const void *a,
    int64_t lda, int64_t stridea, const int64_t *ipiv, int64_t strideipiv, void *b, int64_t ldb,
    int64_t strideb, int64_t count, int64_t *info);

/* B = A^-1 B, by getrf and getrs. */
BLASGPU_API blasgpu_status blasgpu_sgesv(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, float *a, int64_t lda, int64_t *ipiv, float *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgesv(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, double *a, int64_t lda, int64_t *ipiv, double *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgesv(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, void *a, int64_t lda, int64_t *ipiv, void *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgesv(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, void *a, int64_t lda, int64_t *ipiv, void *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_sgesv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, float *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, float *b, int64_t ldb, int64_t strideb, int64_t count,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgesv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, double *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, double *b, int64_t ldb, int64_t strideb, int64_t count,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgesv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, void *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, void *b, int64_t ldb, int64_t strideb, int64_t count,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgesv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, void *a, int64_t lda, int64_t stridea,
    int64_t *ipiv, int64_t strideipiv, void *b, int64_t ldb, int64_t strideb, int64_t count,
    int64_t *info);

/* B = A^-1 B, as by gesv, but A is only read. */
BLASGPU_API blasgpu_status blasgpu_ssolve(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, const float *a, int64_t lda, float *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dsolve(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, const double *a, int64_t lda, double *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_csolve(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, const void *a, int64_t lda, void *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zsolve(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    int64_t nrhs, const void *a, int64_t lda, void *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_ssolve_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, const float *a, int64_t lda, int64_t stridea,
    float *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dsolve_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, const double *a, int64_t lda, int64_t stridea,
    double *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_csolve_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, const void *a, int64_t lda, int64_t stridea,
    void *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zsolve_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, int64_t nrhs, const void *a, int64_t lda, int64_t stridea,
    void *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);

/* The inverse of A, in the place of getrf's factors. */
BLASGPU_API blasgpu_status blasgpu_sgetri(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    float *a, int64_t lda, const int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgetri(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    double *a, int64_t lda, const int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgetri(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    void *a, int64_t lda, const int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgetri(blasgpu_context *ctx, blasgpu_layout layout, int64_t n,
    void *a, int64_t lda, const int64_t *ipiv, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_sgetri_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, float *a, int64_t lda, int64_t stridea, const int64_t *ipiv,
    int64_t strideipiv, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgetri_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, double *a, int64_t lda, int64_t stridea,
    const int64_t *ipiv, int64_t strideipiv, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgetri_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, void *a, int64_t lda, int64_t stridea, const int64_t *ipiv,
    int64_t strideipiv, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgetri_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, int64_t n, void *a, int64_t lda, int64_t stridea, const int64_t *ipiv,
    int64_t strideipiv, int64_t count, int64_t *info);

/* A = L L^H or U^H U, in one triangle of a positive definite A. */
BLASGPU_API blasgpu_status blasgpu_spotrf(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float *a, int64_t lda, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dpotrf(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double *a, int64_t lda, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cpotrf(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, void *a, int64_t lda, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zpotrf(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, void *a, int64_t lda, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_spotrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, float *a, int64_t lda, int64_t stridea,
    int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dpotrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, double *a, int64_t lda, int64_t stridea,
    int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cpotrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, void *a, int64_t lda, int64_t stridea,
    int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zpotrf_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, void *a, int64_t lda, int64_t stridea,
    int64_t count, int64_t *info);

/* B = A^-1 B, from potrf's factor. */
BLASGPU_API blasgpu_status blasgpu_spotrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, const float *a, int64_t lda, float *b,
    int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dpotrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, const double *a, int64_t lda, double *b,
    int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cpotrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, const void *a, int64_t lda, void *b, int64_t ldb,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zpotrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, const void *a, int64_t lda, void *b, int64_t ldb,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_spotrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, const float *a,
    int64_t lda, int64_t stridea, float *b, int64_t ldb, int64_t strideb, int64_t count,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dpotrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, const double *a,
    int64_t lda, int64_t stridea, double *b, int64_t ldb, int64_t strideb, int64_t count,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cpotrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, const void *a, int64_t lda,
    int64_t stridea, void *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zpotrs_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, const void *a, int64_t lda,
    int64_t stridea, void *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);

/* B = A^-1 B, by potrf and potrs. */
BLASGPU_API blasgpu_status blasgpu_sposv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b, int64_t ldb,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dposv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda, double *b, int64_t ldb,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cposv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, void *a, int64_t lda, void *b, int64_t ldb,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zposv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t nrhs, void *a, int64_t lda, void *b, int64_t ldb,
    int64_t *info);
BLASGPU_API blasgpu_status blasgpu_sposv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda,
    int64_t stridea, float *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dposv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda,
    int64_t stridea, double *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cposv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, void *a, int64_t lda,
    int64_t stridea, void *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zposv_strided_batched(blasgpu_context *ctx,
    blasgpu_layout layout, blasgpu_uplo uplo, int64_t n, int64_t nrhs, void *a, int64_t lda,
    int64_t stridea, void *b, int64_t ldb, int64_t strideb, int64_t count, int64_t *info);

/* B = op(A)^-1 B for a triangular A, unless its diagonal has a zero. */
BLASGPU_API blasgpu_status blasgpu_strtrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t nrhs,
    const float *a, int64_t lda, float *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dtrtrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t nrhs,
    const double *a, int64_t lda, double *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_ctrtrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t nrhs,
    const void *a, int64_t lda, void *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_ztrtrs(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t nrhs,
    const void *a, int64_t lda, void *b, int64_t ldb, int64_t *info);

/* A = Q R. R and the reflectors whose product is Q take the place of A. */
BLASGPU_API blasgpu_status blasgpu_sgeqrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, float *a, int64_t lda, float *tau, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgeqrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, double *a, int64_t lda, double *tau, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgeqrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, void *a, int64_t lda, void *tau, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgeqrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, void *a, int64_t lda, void *tau, int64_t *info);

/* The first n columns of Q, in the place of geqrf's first k reflectors. */
BLASGPU_API blasgpu_status blasgpu_sorgqr(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, int64_t k, float *a, int64_t lda, const float *tau, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dorgqr(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, int64_t k, double *a, int64_t lda, const double *tau, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cungqr(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, int64_t k, void *a, int64_t lda, const void *tau, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zungqr(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, int64_t k, void *a, int64_t lda, const void *tau, int64_t *info);

/* C = op(Q) C or C op(Q), from geqrf's first k reflectors. */
BLASGPU_API blasgpu_status blasgpu_sormqr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_transpose trans, int64_t m, int64_t n, int64_t k, const float *a,
    int64_t lda, const float *tau, float *c, int64_t ldc, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dormqr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_transpose trans, int64_t m, int64_t n, int64_t k, const double *a,
    int64_t lda, const double *tau, double *c, int64_t ldc, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cunmqr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_transpose trans, int64_t m, int64_t n, int64_t k, const void *a,
    int64_t lda, const void *tau, void *c, int64_t ldc, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zunmqr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_transpose trans, int64_t m, int64_t n, int64_t k, const void *a,
    int64_t lda, const void *tau, void *c, int64_t ldc, int64_t *info);

/* Solves op(A) X = B for A of full rank, by least squares or with the least norm. */
BLASGPU_API blasgpu_status blasgpu_sgels(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b,
    int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_dgels(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t nrhs, double *a, int64_t lda,
    double *b, int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_cgels(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t nrhs, void *a, int64_t lda, void *b,
    int64_t ldb, int64_t *info);
BLASGPU_API blasgpu_status blasgpu_zgels(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t nrhs, void *a, int64_t lda, void *b,
    int64_t ldb, int64_t *info);
