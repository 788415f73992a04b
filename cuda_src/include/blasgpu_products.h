/* Matrix products. Include blasgpu.h, which has the rules for every function.
 *
 * SPDX-License-Identifier: Apache-2.0
 */

/* C = alpha op(A) op(B) + beta C, where op(A) is m x k and op(B) is k x n.
 * With beta = 0, C is not read. With alpha = 0, A and B are not read. C may overlap A or B. */
BLASGPU_API blasgpu_status blasgpu_sgemm(blasgpu_context *ctx, blasgpu_layout layout,
                                         blasgpu_transpose transa, blasgpu_transpose transb,
                                         int64_t m, int64_t n, int64_t k, float alpha,
                                         const float *a, int64_t lda, const float *b, int64_t ldb,
                                         float beta, float *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_dgemm(blasgpu_context *ctx, blasgpu_layout layout,
                                         blasgpu_transpose transa, blasgpu_transpose transb,
                                         int64_t m, int64_t n, int64_t k, double alpha,
                                         const double *a, int64_t lda, const double *b, int64_t ldb,
                                         double beta, double *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_cgemm(blasgpu_context *ctx, blasgpu_layout layout,
                                         blasgpu_transpose transa, blasgpu_transpose transb,
                                         int64_t m, int64_t n, int64_t k, const void *alpha,
                                         const void *a, int64_t lda, const void *b, int64_t ldb,
                                         const void *beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_zgemm(blasgpu_context *ctx, blasgpu_layout layout,
                                         blasgpu_transpose transa, blasgpu_transpose transb,
                                         int64_t m, int64_t n, int64_t k, const void *alpha,
                                         const void *a, int64_t lda, const void *b, int64_t ldb,
                                         const void *beta, void *c, int64_t ldc);
/* A, B and C hold IEEE binary16 (h) or bfloat16 values. Sums are kept in float, and each element
 * of C is rounded once. blasgpu_gemm_ex can store the result as float instead. */
BLASGPU_API blasgpu_status blasgpu_hgemm(blasgpu_context *ctx, blasgpu_layout layout,
                                         blasgpu_transpose transa, blasgpu_transpose transb,
                                         int64_t m, int64_t n, int64_t k, float alpha,
                                         const void *a, int64_t lda, const void *b, int64_t ldb,
                                         float beta, void *c, int64_t ldc);
BLASGPU_API blasgpu_status blasgpu_bf16gemm(blasgpu_context *ctx, blasgpu_layout layout,
                                            blasgpu_transpose transa, blasgpu_transpose transb,
                                            int64_t m, int64_t n, int64_t k, float alpha,
                                            const void *a, int64_t lda, const void *b, int64_t ldb,
                                            float beta, void *c, int64_t ldc);

/* `count` products of one shape. Item i has its matrices at a + i stridea, b + i strideb and
 * c + i stridec, counted in elements. A stride may be negative, and an input's may be 0. No two
 * items may share an element of C. All inputs are read as they were before the call. */
BLASGPU_API blasgpu_status blasgpu_sgemm_strided_batched(
    blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa, blasgpu_transpose transb,
    int64_t m, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, int64_t stridea,
    const float *b, int64_t ldb, int64_t strideb, float beta, float *c, int64_t ldc,
    int64_t stridec, int64_t count);
BLASGPU_API blasgpu_status blasgpu_dgemm_strided_batched(
    blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa, blasgpu_transpose transb,
    int64_t m, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, int64_t stridea,
    const double *b, int64_t ldb, int64_t strideb, double beta, double *c, int64_t ldc,
    int64_t stridec, int64_t count);
BLASGPU_API blasgpu_status blasgpu_cgemm_strided_batched(
    blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa, blasgpu_transpose transb,
    int64_t m, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, int64_t stridea,
    const void *b, int64_t ldb, int64_t strideb, const void *beta, void *c, int64_t ldc,
    int64_t stridec, int64_t count);
BLASGPU_API blasgpu_status blasgpu_zgemm_strided_batched(
    blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa, blasgpu_transpose transb,
    int64_t m, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, int64_t stridea,
    const void *b, int64_t ldb, int64_t strideb, const void *beta, void *c, int64_t ldc,
    int64_t stridec, int64_t count);
BLASGPU_API blasgpu_status blasgpu_hgemm_strided_batched(
    blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa, blasgpu_transpose transb,
    int64_t m, int64_t n, int64_t k, float alpha, const void *a, int64_t lda, int64_t stridea,
    const void *b, int64_t ldb, int64_t strideb, float beta, void *c, int64_t ldc, int64_t stridec,
    int64_t count);
BLASGPU_API blasgpu_status blasgpu_bf16gemm_strided_batched(
    blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa, blasgpu_transpose transb,
    int64_t m, int64_t n, int64_t k, float alpha, const void *a, int64_t lda, int64_t stridea,
    const void *b, int64_t ldb, int64_t strideb, float beta, void *c, int64_t ldc, int64_t stridec,
    int64_t count);

typedef enum blasgpu_bias_kind {
    BLASGPU_BIAS_PER_COLUMN = 0, /* n values, added to each row of D */
    BLASGPU_BIAS_PER_ROW = 1     /* m values, added to each column */
} blasgpu_bias_kind;

typedef enum blasgpu_activation {
    BLASGPU_ACTIVATION_NONE = 0,
    BLASGPU_ACTIVATION_RELU = 1 /* negative values become 0, and NaN stays; for real types */
} blasgpu_activation;

/* D = activation(alpha op(A) op(B) + beta C + bias).
 * Operands are converted to the compute type on the way in, and the result to D's type on the way
 * out. Nothing is converted from complex to real. With F16 or BF16 as the compute type, only A and
 * B are rounded to it: the rest is done in float.
 * Zero the struct and set `size`: it only ever grows, and zero means the default in every field. */
typedef struct blasgpu_gemm_desc {
    size_t size;               /* sizeof(blasgpu_gemm_desc) */
    blasgpu_layout layout;     /* default: column-major */
    blasgpu_transpose transa;  /* default: none */
    blasgpu_transpose transb;  /* default: none */
    blasgpu_type compute_type; /* default: the output's type */
    blasgpu_type a_type;       /* default for all four: F32 */
    blasgpu_type b_type;
    blasgpu_type c_type;
    blasgpu_type d_type;
    int64_t m, n, k;
    const void *alpha; /* of the compute type (float for F16 and BF16), in host or device memory;
 default: 1 */
    const void *beta;  /* likewise; default: 0 */
    const void *a;
    int64_t lda; /* default for all four: no padding */
    const void *b;
    int64_t ldb;
    const void *c; /* may be NULL when beta is 0 */
    int64_t ldc;
    void *d; /* default: the result overwrites C, and d_type and ldd are ignored */
    int64_t ldd;
    /* For views that a leading dimension cannot describe. Each points to two strides in host
     * memory, counted in elements: from row to row, and from column to column, of the matrix before
     * op() is applied. They replace `layout` and the leading dimension for that matrix, and may be
     * negative, or 0 in an input. In the output, the larger must step over a whole row or column
     * of the smaller. */
    const int64_t *a_strides;
    const int64_t *b_strides;
    const int64_t *c_strides;
    const int64_t *d_strides;
    /* A batch, as for blasgpu_sgemm_strided_batched. The default count is 1. */
    int64_t batch_count;
    int64_t a_batch_stride;
    int64_t b_batch_stride;
    int64_t c_batch_stride;
    int64_t d_batch_stride;
    /* The epilogue, which comes before D is rounded to its type. The bias has no gaps, is of
     * alpha's type, may be in host or device memory, and serves every item of a batch. */
    const void *bias;
    blasgpu_bias_kind bias_kind;
    blasgpu_activation activation;
    /* Unless it is 0, `a`, `b`, `c` and `d` each point to an array of `batch_count` pointers, and
     * the batch strides are ignored. No item of the output may overlap another item's matrices.
     * Those arrays are all in host memory, and are then read at once. Or else they are all on one
     * GPU, with their items, and are read in the stream's order, so nothing can check them. */
    int64_t batch_of_pointers;
} blasgpu_gemm_desc;

BLASGPU_API blasgpu_status blasgpu_gemm_ex(blasgpu_context *ctx, const blasgpu_gemm_desc *desc);
