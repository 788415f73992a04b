/* Every form of gemm: typed, mixed, and in batches of strides or of pointers. */
#include "composed.h"

#include <math.h>

static blasgpu_status fetch_half(cublasHandle_t handle, const char *name, const void *scalar,
                                 float *value) {
    uint16_t bits;
    RETURN_IF_FAILED(fetch(handle, name, scalar, &bits, sizeof bits));
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexpf((float)fraction, -24)
                                       : ldexpf((float)(1024 + fraction), exponent - 25);
    *value = bits >> 15 ? -size : size;
    return BLASGPU_SUCCESS;
}

static blasgpu_status hold_scalars(cublasHandle_t handle, const product *p, blasgpu_gemm_desc *desc,
                                   number copies[2]) {
    if (sums_of(p->compute_type) != CUBLAS_COMPUTE_16F) {
        RETURN_IF_FAILED(hold(handle, "alpha", &desc->alpha, &copies[0], scalar_bytes(desc)));
        return hold(handle, "beta", &desc->beta, &copies[1], scalar_bytes(desc));
    }
    desc->alpha = &copies[0], desc->beta = &copies[1];
    RETURN_IF_FAILED(fetch_half(handle, "alpha", p->alpha, copies[0].floats));
    return fetch_half(handle, "beta", p->beta, copies[1].floats);
}

blasgpu_status multiply(cublasHandle_t handle, const product *p) {
    RETURN_IF_FAILED(require_at_least(p->a.ld, 1, "lda"));
    RETURN_IF_FAILED(require_at_least(p->b.ld, 1, "ldb"));
    RETURN_IF_FAILED(require_at_least(p->c.ld, 1, "ldc"));
    RETURN_IF_FAILED(require_at_least(p->count, 0, "count"));
    blasgpu_gemm_desc desc;
    if (!describe(p, &desc))
        return refuse(BLASGPU_ERROR_NOT_SUPPORTED,
                      "there is no product for the types %d, %d and %d of a, b and c, with the "
                      "compute type %d",
                      (int)p->a.type, (int)p->b.type, (int)p->c.type, (int)p->compute_type);
    number copies[2];
    RETURN_IF_FAILED(hold_scalars(handle, p, &desc, copies));
    /* With no columns, the core only checks the rest. */
    if (p->count == 0 && p->n > 0) desc.n = 0, desc.ldb = p->transb == CUBLAS_OP_N ? desc.ldb : 1;

    /* A FAST type allows less accuracy, but does not ask for it. */
    if (!is_pedantic(p->compute_type)) return blasgpu_gemm_ex(handle->ctx, &desc);
    set_strictness(handle, true);
    const blasgpu_status status = blasgpu_gemm_ex(handle->ctx, &desc);
    set_strictness(handle, false);
    return status;
}
