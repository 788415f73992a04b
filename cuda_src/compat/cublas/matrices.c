/* geam, and trmm with a third matrix for its result. */
#include "composed.h"

/* The matrix has `rows` once `op` is applied. */
static blasgpu_status check_term(cublasOperation_t op, int64_t rows, int64_t cols, int64_t ld,
                                 const char *op_name, const char *ld_name) {
    if ((unsigned)op > CUBLAS_OP_C)
        return refuse(BLASGPU_ERROR_INVALID_ARGUMENT, "%s is %d, but must be CUBLAS_OP_N, _T or _C",
                      op_name, (int)op);
    const int64_t stored_rows = op == CUBLAS_OP_N ? rows : cols;
    return require_at_least(ld, stored_rows > 0 ? stored_rows : 1, ld_name);
}

static blasgpu_status check_result(int64_t m, int64_t n, int64_t ldc) {
    RETURN_IF_FAILED(require_at_least(m, 0, "m"));
    RETURN_IF_FAILED(require_at_least(n, 0, "n"));
    return check_term(CUBLAS_OP_N, m, n, ldc, "", "ldc");
}

blasgpu_status geam(cublasHandle_t handle, blasgpu_type type, cublasOperation_t transa,
                    cublasOperation_t transb, int64_t m, int64_t n, const void *alpha,
                    const void *a, int64_t lda, const void *beta, const void *b, int64_t ldb,
                    void *c, int64_t ldc) {
    number factors[2];
    RETURN_IF_FAILED(check_result(m, n, ldc));
    RETURN_IF_FAILED(check_term(transa, m, n, lda, "transa", "lda"));
    RETURN_IF_FAILED(check_term(transb, m, n, ldb, "transb", "ldb"));
    if (m == 0 || n == 0) return BLASGPU_SUCCESS;
    RETURN_IF_FAILED(fetch(handle, "alpha", alpha, &factors[0], bytes_of(type)));
    RETURN_IF_FAILED(fetch(handle, "beta", beta, &factors[1], bytes_of(type)));
    /* A term with a factor of 0 is not read. To the core, NULL stands for ones. */
    const bool reads_a = !is_zero(type, &factors[0]), reads_b = !is_zero(type, &factors[1]);
    if (reads_a) RETURN_IF_FAILED(require_pointer(a, "a"));
    if (reads_b) RETURN_IF_FAILED(require_pointer(b, "b"));
    const blasgpu_elementwise_desc sum = {
        .size = sizeof sum,
        .op = BLASGPU_ADD,
        .a_type = type,
        .b_type = type,
        .d_type = type,
        .conjugate_a = transa == CUBLAS_OP_C,
        .conjugate_b = transb == CUBLAS_OP_C,
        .dimensions = 2,
        .shape = {m, n},
        .a_strides = {transa == CUBLAS_OP_N ? 1 : lda, transa == CUBLAS_OP_N ? lda : 1},
        .b_strides = {transb == CUBLAS_OP_N ? 1 : ldb, transb == CUBLAS_OP_N ? ldb : 1},
        .d_strides = {1, ldc},
    };
    return blasgpu_elementwise(handle->ctx, &sum, &factors[0], reads_a ? a : NULL, &factors[1],
                               reads_b ? b : NULL, c);
}

static blasgpu_status trmm_in_place(blasgpu_context *ctx, blasgpu_type type, blasgpu_side side,
                                    blasgpu_uplo uplo, blasgpu_transpose trans, blasgpu_diag diag,
                                    int64_t m, int64_t n, const void *alpha, const void *a,
                                    int64_t lda, void *c, int64_t ldc) {
    const blasgpu_layout by = BLASGPU_COL_MAJOR;
    if (is_complex(type))
        return IN_COMPLEX(type, trmm)(ctx, by, side, uplo, trans, diag, m, n, alpha, a, lda, c,
                                      ldc);
    return is_double(type)
               ? blasgpu_dtrmm_ex(ctx, by, side, uplo, trans, diag, m, n, alpha, a, lda, c, ldc)
               : blasgpu_strmm_ex(ctx, by, side, uplo, trans, diag, m, n, alpha, a, lda, c, ldc);
}

blasgpu_status trmm(cublasHandle_t handle, blasgpu_type type, cublasSideMode_t side,
                    cublasFillMode_t uplo, cublasOperation_t transa, cublasDiagType_t diag,
                    int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                    const void *b, int64_t ldb, void *c, int64_t ldc) {
    number factor;
    RETURN_IF_FAILED(check_result(m, n, ldc));
    RETURN_IF_FAILED(check_term(CUBLAS_OP_N, m, n, ldb, "", "ldb"));
    RETURN_IF_FAILED(hold(handle, "alpha", &alpha, &factor, bytes_of(type)));
    const bool reads_b = alpha != &factor || !is_zero(type, &factor);
    if (m > 0 && n > 0 && reads_b && (b != c || ldb != ldc)) {
        /* With no columns beside the triangle, this only checks, before C is changed. */
        const bool on_left = side == CUBLAS_SIDE_LEFT;
        RETURN_IF_FAILED(trmm_in_place(handle->ctx, type, side_of(side), uplo_of(uplo),
                                       trans_of(transa), diag_of(diag), on_left ? m : 0,
                                       on_left ? 0 : n, alpha, a, lda, c, ldc));
        RETURN_IF_FAILED(require_pointer(a, "a"));
        RETURN_IF_FAILED(require_pointer(b, "b"));
        const int64_t shape[] = {m, n}, b_strides[] = {1, ldb}, c_strides[] = {1, ldc};
        const blasgpu_view from = {(void *)b, type, 0, 2, shape, b_strides}, *inputs = &from;
        const blasgpu_view to = {c, type, 0, 2, shape, c_strides};
        RETURN_IF_FAILED(blasgpu_map(handle->ctx, BLASGPU_COPY, 1, &inputs, &to));
    }
    return trmm_in_place(handle->ctx, type, side_of(side), uplo_of(uplo), trans_of(transa),
                         diag_of(diag), m, n, alpha, a, lda, c, ldc);
}
