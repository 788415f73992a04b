/* The routines and operators of blasgpu. Include blasgpu.h, which has their rules.
 * Generated from cuda_src/routines/table.py. Do not edit.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
/* clang-format off */

/* ---- Level 1 ---- */

/* Finds the rotation (c, s) that takes (a, b) to (r, 0). a becomes r, and b encodes it. */
BLASGPU_API blasgpu_status blasgpu_srotg(blasgpu_context *ctx, float *a, float *b, float *c,
    float *s);
BLASGPU_API blasgpu_status blasgpu_drotg(blasgpu_context *ctx, double *a, double *b, double *c,
    double *s);

/* Finds the rotation (c, s) that takes (a, b) to (r, 0). a becomes r. */
BLASGPU_API blasgpu_status blasgpu_crotg(blasgpu_context *ctx, void *a, const void *b, float *c,
    void *s);
BLASGPU_API blasgpu_status blasgpu_zrotg(blasgpu_context *ctx, void *a, const void *b, double *c,
    void *s);

/* Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1). */
BLASGPU_API blasgpu_status blasgpu_srotmg(blasgpu_context *ctx, float *d1, float *d2, float *x1,
    float y1, float *param);
BLASGPU_API blasgpu_status blasgpu_drotmg(blasgpu_context *ctx, double *d1, double *d2,
    double *x1, double y1, double *param);

/* (x, y) = (c x + s y, c y - s x). */
BLASGPU_API blasgpu_status blasgpu_srot(blasgpu_context *ctx, int64_t n, float *x, int64_t incx,
    float *y, int64_t incy, float c, float s);
BLASGPU_API blasgpu_status blasgpu_drot(blasgpu_context *ctx, int64_t n, double *x, int64_t incx,
    double *y, int64_t incy, double c, double s);
BLASGPU_API blasgpu_status blasgpu_csrot(blasgpu_context *ctx, int64_t n, void *x, int64_t incx,
    void *y, int64_t incy, float c, float s);
BLASGPU_API blasgpu_status blasgpu_zdrot(blasgpu_context *ctx, int64_t n, void *x, int64_t incx,
    void *y, int64_t incy, double c, double s);

/* Applies the modified rotation in param to each pair (x, y). */
BLASGPU_API blasgpu_status blasgpu_srotm(blasgpu_context *ctx, int64_t n, float *x, int64_t incx,
    float *y, int64_t incy, const float *param);
BLASGPU_API blasgpu_status blasgpu_drotm(blasgpu_context *ctx, int64_t n, double *x, int64_t incx,
    double *y, int64_t incy, const double *param);

/* Exchanges x and y. */
BLASGPU_API blasgpu_status blasgpu_sswap(blasgpu_context *ctx, int64_t n, float *x, int64_t incx,
    float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dswap(blasgpu_context *ctx, int64_t n, double *x, int64_t incx,
    double *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_cswap(blasgpu_context *ctx, int64_t n, void *x, int64_t incx,
    void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zswap(blasgpu_context *ctx, int64_t n, void *x, int64_t incx,
    void *y, int64_t incy);

/* x = alpha x. */
BLASGPU_API blasgpu_status blasgpu_sscal(blasgpu_context *ctx, int64_t n, float alpha, float *x,
    int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dscal(blasgpu_context *ctx, int64_t n, double alpha, double *x,
    int64_t incx);
BLASGPU_API blasgpu_status blasgpu_cscal(blasgpu_context *ctx, int64_t n, const void *alpha,
    void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_zscal(blasgpu_context *ctx, int64_t n, const void *alpha,
    void *x, int64_t incx);

/* x = alpha x, with a real alpha. */
BLASGPU_API blasgpu_status blasgpu_csscal(blasgpu_context *ctx, int64_t n, float alpha, void *x,
    int64_t incx);
BLASGPU_API blasgpu_status blasgpu_zdscal(blasgpu_context *ctx, int64_t n, double alpha, void *x,
    int64_t incx);

/* y = x. */
BLASGPU_API blasgpu_status blasgpu_scopy(blasgpu_context *ctx, int64_t n, const float *x,
    int64_t incx, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dcopy(blasgpu_context *ctx, int64_t n, const double *x,
    int64_t incx, double *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_ccopy(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zcopy(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, void *y, int64_t incy);

/* y = alpha x + y. */
BLASGPU_API blasgpu_status blasgpu_saxpy(blasgpu_context *ctx, int64_t n, float alpha,
    const float *x, int64_t incx, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_daxpy(blasgpu_context *ctx, int64_t n, double alpha,
    const double *x, int64_t incx, double *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_caxpy(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zaxpy(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, void *y, int64_t incy);

/* y = alpha x + beta y. */
BLASGPU_API blasgpu_status blasgpu_saxpby(blasgpu_context *ctx, int64_t n, float alpha,
    const float *x, int64_t incx, float beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_daxpby(blasgpu_context *ctx, int64_t n, double alpha,
    const double *x, int64_t incx, double beta, double *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_caxpby(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zaxpby(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

/* result = x^T y. */
BLASGPU_API blasgpu_status blasgpu_sdot(blasgpu_context *ctx, int64_t n, const float *x,
    int64_t incx, const float *y, int64_t incy, float *result);
BLASGPU_API blasgpu_status blasgpu_ddot(blasgpu_context *ctx, int64_t n, const double *x,
    int64_t incx, const double *y, int64_t incy, double *result);

/* result = x^T y. */
BLASGPU_API blasgpu_status blasgpu_cdotu(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, const void *y, int64_t incy, void *result);
BLASGPU_API blasgpu_status blasgpu_zdotu(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, const void *y, int64_t incy, void *result);

/* result = x^H y. */
BLASGPU_API blasgpu_status blasgpu_cdotc(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, const void *y, int64_t incy, void *result);
BLASGPU_API blasgpu_status blasgpu_zdotc(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, const void *y, int64_t incy, void *result);

/* result = sb + x^T y, summed in double precision. */
BLASGPU_API blasgpu_status blasgpu_sdsdot(blasgpu_context *ctx, int64_t n, float sb,
    const float *x, int64_t incx, const float *y, int64_t incy, float *result);

/* result = x^T y for single-precision vectors, in double precision. */
BLASGPU_API blasgpu_status blasgpu_dsdot(blasgpu_context *ctx, int64_t n, const float *x,
    int64_t incx, const float *y, int64_t incy, double *result);

/* result = the Euclidean norm of x, safe from overflow. */
BLASGPU_API blasgpu_status blasgpu_snrm2(blasgpu_context *ctx, int64_t n, const float *x,
    int64_t incx, float *result);
BLASGPU_API blasgpu_status blasgpu_dnrm2(blasgpu_context *ctx, int64_t n, const double *x,
    int64_t incx, double *result);
BLASGPU_API blasgpu_status blasgpu_scnrm2(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, float *result);
BLASGPU_API blasgpu_status blasgpu_dznrm2(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, double *result);

/* result = the sum of |re| + |im| over x. */
BLASGPU_API blasgpu_status blasgpu_sasum(blasgpu_context *ctx, int64_t n, const float *x,
    int64_t incx, float *result);
BLASGPU_API blasgpu_status blasgpu_dasum(blasgpu_context *ctx, int64_t n, const double *x,
    int64_t incx, double *result);
BLASGPU_API blasgpu_status blasgpu_scasum(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, float *result);
BLASGPU_API blasgpu_status blasgpu_dzasum(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, double *result);

/* result = the index of the first element of x with the largest |re| + |im|. */
BLASGPU_API blasgpu_status blasgpu_isamax(blasgpu_context *ctx, int64_t n, const float *x,
    int64_t incx, int64_t *result);
BLASGPU_API blasgpu_status blasgpu_idamax(blasgpu_context *ctx, int64_t n, const double *x,
    int64_t incx, int64_t *result);
BLASGPU_API blasgpu_status blasgpu_icamax(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, int64_t *result);
BLASGPU_API blasgpu_status blasgpu_izamax(blasgpu_context *ctx, int64_t n, const void *x,
    int64_t incx, int64_t *result);

/* ---- Level 2 ---- */

/* y = alpha op(A) x + beta y. */
BLASGPU_API blasgpu_status blasgpu_sgemv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
    const float *x, int64_t incx, float beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dgemv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
    const double *x, int64_t incx, double beta, double *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_cgemv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zgemv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

/* y = alpha op(A) x + beta y, for a band matrix A. */
BLASGPU_API blasgpu_status blasgpu_sgbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t kl, int64_t ku, float alpha,
    const float *a, int64_t lda, const float *x, int64_t incx, float beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dgbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t kl, int64_t ku, double alpha,
    const double *a, int64_t lda, const double *x, int64_t incx, double beta, double *y,
    int64_t incy);
BLASGPU_API blasgpu_status blasgpu_cgbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha,
    const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y,
    int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zgbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha,
    const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y,
    int64_t incy);

/* y = alpha A x + beta y, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssymv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const float *a, int64_t lda, const float *x,
    int64_t incx, float beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dsymv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const double *a, int64_t lda, const double *x,
    int64_t incx, double beta, double *y, int64_t incy);

/* y = alpha A x + beta y, for a symmetric band matrix A. */
BLASGPU_API blasgpu_status blasgpu_ssbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t k, float alpha, const float *a, int64_t lda,
    const float *x, int64_t incx, float beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dsbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t k, double alpha, const double *a, int64_t lda,
    const double *x, int64_t incx, double beta, double *y, int64_t incy);

/* y = alpha A x + beta y, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_sspmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const float *ap, const float *x, int64_t incx,
    float beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dspmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const double *ap, const double *x, int64_t incx,
    double beta, double *y, int64_t incy);

/* y = alpha A x + beta y, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_cspmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *ap, const void *x, int64_t incx,
    const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zspmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *ap, const void *x, int64_t incx,
    const void *beta, void *y, int64_t incy);

/* y = alpha A x + beta y, for a Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_chemv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *a, int64_t lda, const void *x,
    int64_t incx, const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zhemv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *a, int64_t lda, const void *x,
    int64_t incx, const void *beta, void *y, int64_t incy);

/* y = alpha A x + beta y, for a Hermitian band matrix A. */
BLASGPU_API blasgpu_status blasgpu_chbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zhbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

/* y = alpha A x + beta y, for a packed Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_chpmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *ap, const void *x, int64_t incx,
    const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zhpmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *ap, const void *x, int64_t incx,
    const void *beta, void *y, int64_t incy);

/* x = op(A) x, for a triangular A. */
BLASGPU_API blasgpu_status blasgpu_strmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const float *a,
    int64_t lda, float *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dtrmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const double *a,
    int64_t lda, double *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ctrmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *a,
    int64_t lda, void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ztrmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *a,
    int64_t lda, void *x, int64_t incx);

/* x = op(A) x, for a triangular band matrix A. */
BLASGPU_API blasgpu_status blasgpu_stbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const float *a, int64_t lda, float *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dtbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const double *a, int64_t lda, double *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ctbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const void *a, int64_t lda, void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ztbmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const void *a, int64_t lda, void *x, int64_t incx);

/* x = op(A) x, for a packed triangular A. */
BLASGPU_API blasgpu_status blasgpu_stpmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const float *ap,
    float *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dtpmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const double *ap,
    double *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ctpmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *ap,
    void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ztpmv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *ap,
    void *x, int64_t incx);

/* x = op(A)^-1 x, for a triangular A. */
BLASGPU_API blasgpu_status blasgpu_strsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const float *a,
    int64_t lda, float *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dtrsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const double *a,
    int64_t lda, double *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ctrsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *a,
    int64_t lda, void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ztrsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *a,
    int64_t lda, void *x, int64_t incx);

/* x = op(A)^-1 x, for a triangular band matrix A. */
BLASGPU_API blasgpu_status blasgpu_stbsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const float *a, int64_t lda, float *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dtbsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const double *a, int64_t lda, double *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ctbsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const void *a, int64_t lda, void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ztbsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, int64_t k,
    const void *a, int64_t lda, void *x, int64_t incx);

/* x = op(A)^-1 x, for a packed triangular A. */
BLASGPU_API blasgpu_status blasgpu_stpsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const float *ap,
    float *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dtpsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const double *ap,
    double *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ctpsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *ap,
    void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_ztpsv(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag, int64_t n, const void *ap,
    void *x, int64_t incx);

/* A = alpha x y^T + A. */
BLASGPU_API blasgpu_status blasgpu_sger(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, float alpha, const float *x, int64_t incx, const float *y, int64_t incy, float *a,
    int64_t lda);
BLASGPU_API blasgpu_status blasgpu_dger(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, double alpha, const double *x, int64_t incx, const double *y, int64_t incy,
    double *a, int64_t lda);

/* A = alpha x y^T + A. */
BLASGPU_API blasgpu_status blasgpu_cgeru(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy,
    void *a, int64_t lda);
BLASGPU_API blasgpu_status blasgpu_zgeru(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy,
    void *a, int64_t lda);

/* A = alpha x y^H + A. */
BLASGPU_API blasgpu_status blasgpu_cgerc(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy,
    void *a, int64_t lda);
BLASGPU_API blasgpu_status blasgpu_zgerc(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy,
    void *a, int64_t lda);

/* A = alpha x x^T + A, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssyr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const float *x, int64_t incx, float *a,
    int64_t lda);
BLASGPU_API blasgpu_status blasgpu_dsyr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const double *x, int64_t incx, double *a,
    int64_t lda);

/* A = alpha x x^T + A, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_csyr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, void *a,
    int64_t lda);
BLASGPU_API blasgpu_status blasgpu_zsyr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, void *a,
    int64_t lda);

/* A = alpha x x^T + A, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_sspr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const float *x, int64_t incx, float *ap);
BLASGPU_API blasgpu_status blasgpu_dspr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const double *x, int64_t incx, double *ap);

/* A = alpha x x^T + A, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_cspr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, void *ap);
BLASGPU_API blasgpu_status blasgpu_zspr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, void *ap);

/* A = alpha x x^H + A, for a Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_cher(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const void *x, int64_t incx, void *a, int64_t lda);
BLASGPU_API blasgpu_status blasgpu_zher(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const void *x, int64_t incx, void *a, int64_t lda);

/* A = alpha x x^H + A, for a packed Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_chpr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const void *x, int64_t incx, void *ap);
BLASGPU_API blasgpu_status blasgpu_zhpr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const void *x, int64_t incx, void *ap);

/* A = alpha x y^T + alpha y x^T + A, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssyr2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const float *x, int64_t incx, const float *y,
    int64_t incy, float *a, int64_t lda);
BLASGPU_API blasgpu_status blasgpu_dsyr2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const double *x, int64_t incx, const double *y,
    int64_t incy, double *a, int64_t lda);

/* A = alpha x y^T + alpha y x^T + A, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_sspr2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, float alpha, const float *x, int64_t incx, const float *y,
    int64_t incy, float *ap);
BLASGPU_API blasgpu_status blasgpu_dspr2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, double alpha, const double *x, int64_t incx, const double *y,
    int64_t incy, double *ap);

/* A = alpha x y^H + conj(alpha) y x^H + A, for a Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_cher2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y,
    int64_t incy, void *a, int64_t lda);
BLASGPU_API blasgpu_status blasgpu_zher2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y,
    int64_t incy, void *a, int64_t lda);

/* A = alpha x y^H + conj(alpha) y x^H + A, for a packed Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_chpr2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y,
    int64_t incy, void *ap);
BLASGPU_API blasgpu_status blasgpu_zhpr2(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y,
    int64_t incy, void *ap);

/* ---- Level 3 ---- */

/* C = alpha op(A) op(B) + beta C, in one triangle of C. */
BLASGPU_API blasgpu_status blasgpu_sgemmtr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_transpose transb, int64_t n, int64_t k,
    float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c,
    int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dgemmtr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_transpose transb, int64_t n, int64_t k,
    double alpha, const double *a, int64_t lda, const double *b, int64_t ldb, double beta,
    double *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_cgemmtr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_transpose transb, int64_t n, int64_t k,
    const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta,
    void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zgemmtr(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_transpose transb, int64_t n, int64_t k,
    const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta,
    void *c, int64_t ldc);

/* C = alpha A B + beta C, or with B A on the right side, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssymm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, float alpha, const float *a,
    int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dsymm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, double alpha, const double *a,
    int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_csymm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, const void *alpha, const void *a,
    int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zsymm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, const void *alpha, const void *a,
    int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

/* C = alpha A B + beta C, or with B A on the right side, for a Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_chemm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, const void *alpha, const void *a,
    int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zhemm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, const void *alpha, const void *a,
    int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

/* C = alpha op(A) op(A)^T + beta C, for a symmetric C. */
BLASGPU_API blasgpu_status blasgpu_ssyrk(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, float alpha, const float *a,
    int64_t lda, float beta, float *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dsyrk(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, double alpha,
    const double *a, int64_t lda, double beta, double *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_csyrk(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zsyrk(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);

/* C = alpha op(A) op(A)^H + beta C, for a Hermitian C. */
BLASGPU_API blasgpu_status blasgpu_cherk(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, float alpha, const void *a,
    int64_t lda, float beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zherk(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, double alpha, const void *a,
    int64_t lda, double beta, void *c, int64_t ldc);

/* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C. */
BLASGPU_API blasgpu_status blasgpu_ssyr2k(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, float alpha, const float *a,
    int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dsyr2k(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, double alpha,
    const double *a, int64_t lda, const double *b, int64_t ldb, double beta, double *c,
    int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_csyr2k(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c,
    int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zsyr2k(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c,
    int64_t ldc);

/* C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, for a Hermitian C. */
BLASGPU_API blasgpu_status blasgpu_cher2k(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *b, int64_t ldb, float beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zher2k(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *b, int64_t ldb, double beta, void *c, int64_t ldc);

/* B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A. */
BLASGPU_API blasgpu_status blasgpu_strmm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, float alpha, const float *a, int64_t lda, float *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_dtrmm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, double alpha, const double *a, int64_t lda, double *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_ctrmm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_ztrmm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

/* B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A. */
BLASGPU_API blasgpu_status blasgpu_strsm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, float alpha, const float *a, int64_t lda, float *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_dtrsm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, double alpha, const double *a, int64_t lda, double *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_ctrsm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_ztrsm(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

/* B = alpha op(A). */
BLASGPU_API blasgpu_status blasgpu_somatcopy(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t rows, int64_t cols, float alpha, const float *a, int64_t lda,
    float *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_domatcopy(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t rows, int64_t cols, double alpha, const double *a,
    int64_t lda, double *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_comatcopy(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t rows, int64_t cols, const void *alpha, const void *a,
    int64_t lda, void *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_zomatcopy(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t rows, int64_t cols, const void *alpha, const void *a,
    int64_t lda, void *b, int64_t ldb);

/* ---- With every scalar by pointer, and fused ---- */

/* Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1). */
BLASGPU_API blasgpu_status blasgpu_srotmg_ex(blasgpu_context *ctx, float *d1, float *d2,
    float *x1, const float *y1, float *param);
BLASGPU_API blasgpu_status blasgpu_drotmg_ex(blasgpu_context *ctx, double *d1, double *d2,
    double *x1, const double *y1, double *param);

/* (x, y) = (c x + s y, c y - s x). */
BLASGPU_API blasgpu_status blasgpu_srot_ex(blasgpu_context *ctx, int64_t n, float *x,
    int64_t incx, float *y, int64_t incy, const float *c, const float *s);
BLASGPU_API blasgpu_status blasgpu_drot_ex(blasgpu_context *ctx, int64_t n, double *x,
    int64_t incx, double *y, int64_t incy, const double *c, const double *s);
BLASGPU_API blasgpu_status blasgpu_csrot_ex(blasgpu_context *ctx, int64_t n, void *x,
    int64_t incx, void *y, int64_t incy, const float *c, const float *s);
BLASGPU_API blasgpu_status blasgpu_zdrot_ex(blasgpu_context *ctx, int64_t n, void *x,
    int64_t incx, void *y, int64_t incy, const double *c, const double *s);

/* x = alpha x. */
BLASGPU_API blasgpu_status blasgpu_sscal_ex(blasgpu_context *ctx, int64_t n, const float *alpha,
    float *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_dscal_ex(blasgpu_context *ctx, int64_t n, const double *alpha,
    double *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_cscal_ex(blasgpu_context *ctx, int64_t n, const void *alpha,
    void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_zscal_ex(blasgpu_context *ctx, int64_t n, const void *alpha,
    void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_csscal_ex(blasgpu_context *ctx, int64_t n, const float *alpha,
    void *x, int64_t incx);
BLASGPU_API blasgpu_status blasgpu_zdscal_ex(blasgpu_context *ctx, int64_t n, const double *alpha,
    void *x, int64_t incx);

/* y = alpha x + y. */
BLASGPU_API blasgpu_status blasgpu_saxpy_ex(blasgpu_context *ctx, int64_t n, const float *alpha,
    const float *x, int64_t incx, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_daxpy_ex(blasgpu_context *ctx, int64_t n, const double *alpha,
    const double *x, int64_t incx, double *y, int64_t incy);

/* y = alpha x + beta y. */
BLASGPU_API blasgpu_status blasgpu_saxpby_ex(blasgpu_context *ctx, int64_t n, const float *alpha,
    const float *x, int64_t incx, const float *beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_daxpby_ex(blasgpu_context *ctx, int64_t n, const double *alpha,
    const double *x, int64_t incx, const double *beta, double *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_caxpby_ex(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zaxpby_ex(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

/* y = alpha op(A) x + beta y. */
BLASGPU_API blasgpu_status blasgpu_sgemv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const float *alpha, const float *a,
    int64_t lda, const float *x, int64_t incx, const float *beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dgemv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const double *alpha, const double *a,
    int64_t lda, const double *x, int64_t incx, const double *beta, double *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_cgemv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_zgemv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

/* y = alpha op(A) x + beta y, for a band matrix A. */
BLASGPU_API blasgpu_status blasgpu_sgbmv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t kl, int64_t ku, const float *alpha,
    const float *a, int64_t lda, const float *x, int64_t incx, const float *beta, float *y,
    int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dgbmv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, int64_t kl, int64_t ku, const double *alpha,
    const double *a, int64_t lda, const double *x, int64_t incx, const double *beta, double *y,
    int64_t incy);

/* y = alpha A x + beta y, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssymv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const float *a, int64_t lda, const float *x,
    int64_t incx, const float *beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dsymv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const double *a, int64_t lda,
    const double *x, int64_t incx, const double *beta, double *y, int64_t incy);

/* y = alpha A x + beta y, for a symmetric band matrix A. */
BLASGPU_API blasgpu_status blasgpu_ssbmv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t k, const float *alpha, const float *a, int64_t lda,
    const float *x, int64_t incx, const float *beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dsbmv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, int64_t k, const double *alpha, const double *a, int64_t lda,
    const double *x, int64_t incx, const double *beta, double *y, int64_t incy);

/* y = alpha A x + beta y, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_sspmv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const float *ap, const float *x,
    int64_t incx, const float *beta, float *y, int64_t incy);
BLASGPU_API blasgpu_status blasgpu_dspmv_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const double *ap, const double *x,
    int64_t incx, const double *beta, double *y, int64_t incy);

/* A = alpha x y^T + A. */
BLASGPU_API blasgpu_status blasgpu_sger_ex(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, const float *alpha, const float *x, int64_t incx, const float *y, int64_t incy,
    float *a, int64_t lda);
BLASGPU_API blasgpu_status blasgpu_dger_ex(blasgpu_context *ctx, blasgpu_layout layout, int64_t m,
    int64_t n, const double *alpha, const double *x, int64_t incx, const double *y, int64_t incy,
    double *a, int64_t lda);

/* A = alpha x x^T + A, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssyr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const float *x, int64_t incx, float *a,
    int64_t lda);
BLASGPU_API blasgpu_status blasgpu_dsyr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const double *x, int64_t incx, double *a,
    int64_t lda);

/* A = alpha x x^T + A, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_sspr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const float *x, int64_t incx, float *ap);
BLASGPU_API blasgpu_status blasgpu_dspr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const double *x, int64_t incx, double *ap);

/* A = alpha x x^H + A, for a Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_cher_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const void *x, int64_t incx, void *a,
    int64_t lda);
BLASGPU_API blasgpu_status blasgpu_zher_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const void *x, int64_t incx, void *a,
    int64_t lda);

/* A = alpha x x^H + A, for a packed Hermitian A. */
BLASGPU_API blasgpu_status blasgpu_chpr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const void *x, int64_t incx, void *ap);
BLASGPU_API blasgpu_status blasgpu_zhpr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const void *x, int64_t incx, void *ap);

/* A = alpha x y^T + alpha y x^T + A, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssyr2_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const float *x, int64_t incx,
    const float *y, int64_t incy, float *a, int64_t lda);
BLASGPU_API blasgpu_status blasgpu_dsyr2_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const double *x, int64_t incx,
    const double *y, int64_t incy, double *a, int64_t lda);

/* A = alpha x y^T + alpha y x^T + A, for a packed symmetric A. */
BLASGPU_API blasgpu_status blasgpu_sspr2_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const float *alpha, const float *x, int64_t incx,
    const float *y, int64_t incy, float *ap);
BLASGPU_API blasgpu_status blasgpu_dspr2_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, int64_t n, const double *alpha, const double *x, int64_t incx,
    const double *y, int64_t incy, double *ap);

/* C = alpha op(A) op(B) + beta C, in one triangle of C. */
BLASGPU_API blasgpu_status blasgpu_sgemmtr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_transpose transb, int64_t n, int64_t k,
    const float *alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
    const float *beta, float *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dgemmtr_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_transpose transb, int64_t n, int64_t k,
    const double *alpha, const double *a, int64_t lda, const double *b, int64_t ldb,
    const double *beta, double *c, int64_t ldc);

/* C = alpha A B + beta C, or with B A on the right side, for a symmetric A. */
BLASGPU_API blasgpu_status blasgpu_ssymm_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, const float *alpha,
    const float *a, int64_t lda, const float *b, int64_t ldb, const float *beta, float *c,
    int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dsymm_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, int64_t m, int64_t n, const double *alpha,
    const double *a, int64_t lda, const double *b, int64_t ldb, const double *beta, double *c,
    int64_t ldc);

/* C = alpha op(A) op(A)^T + beta C, for a symmetric C. */
BLASGPU_API blasgpu_status blasgpu_ssyrk_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const float *alpha,
    const float *a, int64_t lda, const float *beta, float *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dsyrk_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const double *alpha,
    const double *a, int64_t lda, const double *beta, double *c, int64_t ldc);

/* C = alpha op(A) op(A)^H + beta C, for a Hermitian C. */
BLASGPU_API blasgpu_status blasgpu_cherk_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const float *alpha,
    const void *a, int64_t lda, const float *beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zherk_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const double *alpha,
    const void *a, int64_t lda, const double *beta, void *c, int64_t ldc);

/* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C. */
BLASGPU_API blasgpu_status blasgpu_ssyr2k_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const float *alpha,
    const float *a, int64_t lda, const float *b, int64_t ldb, const float *beta, float *c,
    int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dsyr2k_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const double *alpha,
    const double *a, int64_t lda, const double *b, int64_t ldb, const double *beta, double *c,
    int64_t ldc);

/* C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, for a Hermitian C. */
BLASGPU_API blasgpu_status blasgpu_cher2k_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *b, int64_t ldb, const float *beta, void *c,
    int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zher2k_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_uplo uplo, blasgpu_transpose trans, int64_t n, int64_t k, const void *alpha,
    const void *a, int64_t lda, const void *b, int64_t ldb, const double *beta, void *c,
    int64_t ldc);

/* B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A. */
BLASGPU_API blasgpu_status blasgpu_strmm_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const float *alpha, const float *a, int64_t lda, float *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_dtrmm_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const double *alpha, const double *a, int64_t lda, double *b, int64_t ldb);

/* B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A. */
BLASGPU_API blasgpu_status blasgpu_strsm_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const float *alpha, const float *a, int64_t lda, float *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_dtrsm_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_side side, blasgpu_uplo uplo, blasgpu_transpose transa, blasgpu_diag diag, int64_t m,
    int64_t n, const double *alpha, const double *a, int64_t lda, double *b, int64_t ldb);

/* B = alpha op(A). */
BLASGPU_API blasgpu_status blasgpu_somatcopy_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t rows, int64_t cols, const float *alpha, const float *a,
    int64_t lda, float *b, int64_t ldb);
BLASGPU_API blasgpu_status blasgpu_domatcopy_ex(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t rows, int64_t cols, const double *alpha, const double *a,
    int64_t lda, double *b, int64_t ldb);

/* y = alpha x + y, and then result = z^H y. */
BLASGPU_API blasgpu_status blasgpu_saxpy_dot(blasgpu_context *ctx, int64_t n, const float *alpha,
    const float *x, int64_t incx, float *y, int64_t incy, const float *z, int64_t incz,
    float *result);
BLASGPU_API blasgpu_status blasgpu_daxpy_dot(blasgpu_context *ctx, int64_t n, const double *alpha,
    const double *x, int64_t incx, double *y, int64_t incy, const double *z, int64_t incz,
    double *result);
BLASGPU_API blasgpu_status blasgpu_caxpy_dot(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, void *y, int64_t incy, const void *z, int64_t incz, void *result);
BLASGPU_API blasgpu_status blasgpu_zaxpy_dot(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, void *y, int64_t incy, const void *z, int64_t incz, void *result);

/* y = alpha x + y, and then result = the norm of y. */
BLASGPU_API blasgpu_status blasgpu_saxpy_nrm2(blasgpu_context *ctx, int64_t n, const float *alpha,
    const float *x, int64_t incx, float *y, int64_t incy, float *result);
BLASGPU_API blasgpu_status blasgpu_daxpy_nrm2(blasgpu_context *ctx, int64_t n,
    const double *alpha, const double *x, int64_t incx, double *y, int64_t incy, double *result);
BLASGPU_API blasgpu_status blasgpu_caxpy_nrm2(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, void *y, int64_t incy, float *result);
BLASGPU_API blasgpu_status blasgpu_zaxpy_nrm2(blasgpu_context *ctx, int64_t n, const void *alpha,
    const void *x, int64_t incx, void *y, int64_t incy, double *result);

/* y = alpha op(A) x + beta y, and then result = z^H y. */
BLASGPU_API blasgpu_status blasgpu_sgemv_dot(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const float *alpha, const float *a,
    int64_t lda, const float *x, int64_t incx, const float *beta, float *y, int64_t incy,
    const float *z, int64_t incz, float *result);
BLASGPU_API blasgpu_status blasgpu_dgemv_dot(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const double *alpha, const double *a,
    int64_t lda, const double *x, int64_t incx, const double *beta, double *y, int64_t incy,
    const double *z, int64_t incz, double *result);
BLASGPU_API blasgpu_status blasgpu_cgemv_dot(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy, const void *z,
    int64_t incz, void *result);
BLASGPU_API blasgpu_status blasgpu_zgemv_dot(blasgpu_context *ctx, blasgpu_layout layout,
    blasgpu_transpose trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
    const void *x, int64_t incx, const void *beta, void *y, int64_t incy, const void *z,
    int64_t incz, void *result);

/* ---- Operators of blasgpu_map, whose inputs are x, y and z ---- */

typedef enum blasgpu_operator {
    BLASGPU_ADD = 0,             /* x + y */
    BLASGPU_MULTIPLY = 1,        /* x times y */
    BLASGPU_DIVIDE = 2,          /* x over y */
    BLASGPU_MAXIMUM = 3,         /* the larger of x and y, or NaN if either is NaN. Not complex */
    BLASGPU_SQUARE_ROOT = 4,     /* the square root of x */
    BLASGPU_MAXIMUM_NUMBER = 5,  /* the larger of x and y, passing over NaN. Not complex */
    BLASGPU_SUBTRACT = 6,        /* x - y */
    BLASGPU_NEGATE = 7,          /* -x */
    BLASGPU_COPY = 8,            /* x, in the output's type */
    BLASGPU_ABSOLUTE = 9,        /* the modulus of x */
    BLASGPU_EXP = 10,            /* e to the power x */
    BLASGPU_LOG = 11,            /* the natural logarithm of x */
    BLASGPU_SIGN = 12,           /* x over its modulus, or 0 for 0 */
    BLASGPU_MASK = 13,           /* 0 where y is 0, and elsewhere x */
    BLASGPU_SELECT = 14,         /* y where x is not 0, and elsewhere z */
    BLASGPU_MINIMUM = 15,        /* the smaller of x and y, or NaN if either is NaN. Not complex */
    BLASGPU_MINIMUM_NUMBER = 16, /* the smaller of x and y, passing over NaN. Not complex */
    BLASGPU_EQUAL = 17,          /* whether x equals y */
    BLASGPU_NOT_EQUAL = 18,      /* whether x differs from y */
    BLASGPU_LESS = 19,           /* whether x < y. Not complex */
    BLASGPU_LESS_EQUAL = 20,     /* whether x <= y. Not complex */
    BLASGPU_GREATER = 21,        /* whether x > y. Not complex */
    BLASGPU_GREATER_EQUAL = 22,  /* whether x >= y. Not complex */
    BLASGPU_LOGICAL_AND = 23,    /* whether neither x nor y is 0 */
    BLASGPU_LOGICAL_OR = 24,     /* whether x or y is not 0 */
    BLASGPU_LOGICAL_XOR = 25,    /* whether just one of x and y is 0 */
    BLASGPU_LOGICAL_NOT = 26,    /* whether x is 0 */
    BLASGPU_IS_NAN = 27,         /* whether x, or a part of it, is NaN */
    BLASGPU_IS_INFINITE = 28,    /* whether x, or a part of it, is infinite */
    BLASGPU_IS_FINITE = 29,      /* whether x is finite */
    BLASGPU_SIGN_BIT = 30,       /* whether the sign bit of x is set. Not complex */
    BLASGPU_COPY_SIGN = 31,      /* x with the sign of y. Not complex */
    BLASGPU_FLOOR = 32,          /* x rounded down */
    BLASGPU_CEIL = 33,           /* x rounded up */
    BLASGPU_TRUNCATE = 34,       /* x rounded towards 0 */
    BLASGPU_ROUND_TO_EVEN = 35,  /* x rounded, with ties to even */
    BLASGPU_ROUND_AWAY = 36,     /* x rounded, with ties away from 0 */
    BLASGPU_BITWISE_AND = 37,    /* the bits set in both x and y. Integers */
    BLASGPU_BITWISE_OR = 38,     /* the bits set in x or y. Integers */
    BLASGPU_BITWISE_XOR = 39,    /* the bits set in just one of x and y. Integers */
    BLASGPU_BITWISE_NOT = 40,    /* x with each bit flipped. Integers */
    BLASGPU_SHIFT_LEFT = 41,     /* x shifted left by y bits. Integers */
    BLASGPU_SHIFT_RIGHT = 42,    /* x shifted right by y bits. Integers */
    BLASGPU_POWER = 43,          /* x to the power y */
    BLASGPU_FLOOR_DIVIDE = 44,   /* x over y, rounded down. Not complex */
    BLASGPU_REMAINDER = 45,      /* what is left of x over y, with y's sign. Not complex */
    BLASGPU_MATLAB_MOD = 46,     /* the remainder with y's sign, or x if y is 0. Not complex */
    BLASGPU_MATLAB_REM = 47,     /* the remainder with x's sign. Not complex */
    BLASGPU_HYPOT = 48,          /* the root of the sum of the squares of x and y. Not complex */
    BLASGPU_ATAN2 = 49,          /* the angle of the point with ordinate x and abscissa y. Not complex */
    BLASGPU_NEXT_AFTER = 50,     /* the float next to x in the direction of y. Not complex */
    BLASGPU_LOG_ADD_EXP = 51,    /* log(exp(x) + exp(y)), with no overflow. Not complex */
    BLASGPU_ANGLE = 52,          /* the phase of x */
    BLASGPU_EXPM1 = 53,          /* exp(x) - 1, accurate near 0 */
    BLASGPU_LOG1P = 54,          /* log(1 + x), accurate near 0 */
    BLASGPU_LOG2 = 55,           /* the logarithm of x to base 2 */
    BLASGPU_LOG10 = 56,          /* the logarithm of x to base 10 */
    BLASGPU_SIN = 57,            /* the sine of x */
    BLASGPU_COS = 58,            /* the cosine of x */
    BLASGPU_TAN = 59,            /* the tangent of x */
    BLASGPU_ASIN = 60,           /* the inverse sine of x */
    BLASGPU_ACOS = 61,           /* the inverse cosine of x */
    BLASGPU_ATAN = 62,           /* the inverse tangent of x */
    BLASGPU_SINH = 63,           /* the hyperbolic sine of x */
    BLASGPU_COSH = 64,           /* the hyperbolic cosine of x */
    BLASGPU_TANH = 65,           /* the hyperbolic tangent of x */
    BLASGPU_ASINH = 66,          /* the inverse hyperbolic sine of x */
    BLASGPU_ACOSH = 67,          /* the inverse hyperbolic cosine of x */
    BLASGPU_ATANH = 68,          /* the inverse hyperbolic tangent of x */
    BLASGPU_ERF = 69,            /* the error function of x. Not complex */
    BLASGPU_ERFC = 70,           /* 1 - erf(x), accurate for a large x. Not complex */
    BLASGPU_CLIP = 71            /* x raised to y and then lowered to z. Not complex */
} blasgpu_operator;
