/* Every form of gemm: typed, mixed, and in batches of strides or of pointers. */
#include "composed.h"

#include <math.h>
#include <stdlib.h>

/* What A and B may be beside C, with the sums that cuBLAS asks for. */
static const struct mix {
    cudaDataType inputs, output;
    cublasComputeType_t sums;
    blasgpu_type input_type, output_type, compute_type;
    int64_t input_bytes, output_bytes;
} MIXES[] = {
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_F32, BLASGPU_TYPE_F32,
     BLASGPU_TYPE_F32, 4, 4},
    {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, BLASGPU_TYPE_F64, BLASGPU_TYPE_F64,
     BLASGPU_TYPE_F64, 8, 8},
    {CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_COMPLEX_F32, BLASGPU_TYPE_COMPLEX_F32,
     BLASGPU_TYPE_COMPLEX_F32, 8, 8},
    {CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F, BLASGPU_TYPE_COMPLEX_F64, BLASGPU_TYPE_COMPLEX_F64,
     BLASGPU_TYPE_COMPLEX_F64, 16, 16},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, BLASGPU_TYPE_F16, BLASGPU_TYPE_F16,
     BLASGPU_TYPE_F16, 2, 2},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_F16, BLASGPU_TYPE_F16,
     BLASGPU_TYPE_F16, 2, 2},
    {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_F16, BLASGPU_TYPE_F32,
     BLASGPU_TYPE_F16, 2, 4},
    {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_BF16, BLASGPU_TYPE_BF16,
     BLASGPU_TYPE_BF16, 2, 2},
    {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_BF16, BLASGPU_TYPE_F32,
     BLASGPU_TYPE_BF16, 2, 4},
    {CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_I8, BLASGPU_TYPE_F32, BLASGPU_TYPE_F32,
     1, 4},
};

static bool is_pedantic(cublasComputeType_t type) {
    return type == CUBLAS_COMPUTE_16F_PEDANTIC || type == CUBLAS_COMPUTE_32F_PEDANTIC ||
           type == CUBLAS_COMPUTE_64F_PEDANTIC;
}

/* A FAST type allows less accuracy, but does not ask for it. */
static cublasComputeType_t sums_of(cublasComputeType_t type) {
    if (is_pedantic(type)) return type - 1;
    const bool is_fast = type == CUBLAS_COMPUTE_32F_FAST_16F ||
                         type == CUBLAS_COMPUTE_32F_FAST_16BF ||
                         type == CUBLAS_COMPUTE_32F_FAST_TF32;
    return is_fast ? CUBLAS_COMPUTE_32F : type;
}

static const struct mix *mix_of(const product *p) {
    for (const struct mix *mix = MIXES; mix < MIXES + sizeof MIXES / sizeof *MIXES; mix++)
        if (mix->inputs == p->a.type && mix->inputs == p->b.type && mix->output == p->c.type &&
            mix->sums == sums_of(p->compute_type))
            return mix;
    return NULL;
}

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

/* Of one operand. */
typedef struct {
    char **items;
    int64_t element_bytes;
} pointers;

static int64_t bytes_to_next(const pointers *of, int64_t item) {
    return (intptr_t)of->items[item + 1] - (intptr_t)of->items[item];
}

/* Whether the item after `last` continues the even spacing of those from `first` on. */
static bool continues(const pointers of[3], int64_t first, int64_t last) {
    for (int i = 0; i < 3; i++) {
        const int64_t gap = bytes_to_next(&of[i], last);
        if (gap != bytes_to_next(&of[i], first) || gap % of[i].element_bytes) return false;
    }
    return true;
}

/* Evenly spaced items go as one strided batch. */
static blasgpu_status multiply_runs(blasgpu_context *ctx, blasgpu_gemm_desc desc,
                                    const pointers of[3]) {
    const int64_t count = desc.batch_count;
    for (int64_t i = 0; i < count; i++) {
        RETURN_IF_FAILED(require_pointer(of[2].items[i], "an item of c"));
        if (desc.k > 0 && !of[0].items[i] != !of[0].items[0])
            return require_pointer(NULL, "an item of a");
        if (desc.k > 0 && !of[1].items[i] != !of[1].items[0])
            return require_pointer(NULL, "an item of b");
    }
    for (int64_t first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && continues(of, first, last);) last++;
        int64_t *const strides[] = {&desc.a_batch_stride, &desc.b_batch_stride,
                                    &desc.c_batch_stride};
        for (int i = 0; i < 3; i++)
            *strides[i] = last > first ? bytes_to_next(&of[i], first) / of[i].element_bytes : 0;
        desc.a = of[0].items[first], desc.b = of[1].items[first], desc.c = of[2].items[first];
        desc.batch_count = last + 1 - first;
        RETURN_IF_FAILED(blasgpu_gemm_ex(ctx, &desc));
    }
    return BLASGPU_SUCCESS;
}

/* The host reads the pointers, which waits for the stream. */
static blasgpu_status multiply_listed(blasgpu_context *ctx, const blasgpu_gemm_desc *desc,
                                      const struct mix *mix) {
    const size_t count = (size_t)desc->batch_count;
    char **items = calloc(count, 3 * sizeof *items);
    if (!items)
        return refuse(BLASGPU_ERROR_OUT_OF_MEMORY, "the host has no room for the batch's pointers");
    const pointers of[] = {{items, mix->input_bytes},
                           {items + count, mix->input_bytes},
                           {items + 2 * count, mix->output_bytes}};
    const void *const given[] = {desc->a, desc->b, desc->c};
    blasgpu_status status = BLASGPU_SUCCESS;
    for (int i = 0; i < 3 && !status; i++)
        if (given[i]) status = blasgpu_copy(ctx, of[i].items, given[i], count * sizeof *items);
    if (!status) status = multiply_runs(ctx, *desc, of);
    free(items);
    return status;
}

static blasgpu_status multiply_as(cublasHandle_t handle, const product *p, const struct mix *mix) {
    blasgpu_gemm_desc desc = {
        .size = sizeof desc,
        .transa = trans_of(p->transa),
        .transb = trans_of(p->transb),
        .compute_type = mix->compute_type,
        .a_type = mix->input_type,
        .b_type = mix->input_type,
        .c_type = mix->output_type,
        .m = p->m,
        .n = p->n,
        .k = p->k,
        .alpha = p->alpha,
        .beta = p->beta,
        .a = p->a.data,
        .lda = p->a.ld,
        .b = p->b.data,
        .ldb = p->b.ld,
        .c = p->c.data,
        .ldc = p->c.ld,
        .batch_count = p->count,
        .a_batch_stride = p->a.stride,
        .b_batch_stride = p->b.stride,
        .c_batch_stride = p->c.stride,
    };
    float widened[2];
    if (mix->sums == CUBLAS_COMPUTE_16F) {
        RETURN_IF_FAILED(fetch_half(handle, "alpha", p->alpha, &widened[0]));
        RETURN_IF_FAILED(fetch_half(handle, "beta", p->beta, &widened[1]));
        desc.alpha = &widened[0], desc.beta = &widened[1];
    }
    /* To the core, a count of 0 means 1. With no columns, it only checks the rest. */
    if (p->count == 0 && p->n > 0) desc.n = 0, desc.ldb = p->transb == CUBLAS_OP_N ? desc.ldb : 1;
    if (!p->has_pointers || desc.m <= 0 || desc.n <= 0) return blasgpu_gemm_ex(handle->ctx, &desc);
    return multiply_listed(handle->ctx, &desc, mix);
}

blasgpu_status multiply(cublasHandle_t handle, const product *p) {
    /* The core would take its defaults for these. */
    RETURN_IF_FAILED(require_at_least(p->a.ld, 1, "lda"));
    RETURN_IF_FAILED(require_at_least(p->b.ld, 1, "ldb"));
    RETURN_IF_FAILED(require_at_least(p->c.ld, 1, "ldc"));
    RETURN_IF_FAILED(require_at_least(p->count, 0, "count"));
    RETURN_IF_FAILED(require_pointer(p->alpha, "alpha"));
    RETURN_IF_FAILED(require_pointer(p->beta, "beta"));
    const struct mix *mix = mix_of(p);
    if (!mix)
        return refuse(BLASGPU_ERROR_NOT_SUPPORTED,
                      "there is no product for the types %d, %d and %d of a, b and c, with the "
                      "compute type %d",
                      (int)p->a.type, (int)p->b.type, (int)p->c.type, (int)p->compute_type);
    if (!is_pedantic(p->compute_type)) return multiply_as(handle, p, mix);
    set_strictness(handle, true);
    const blasgpu_status status = multiply_as(handle, p, mix);
    set_strictness(handle, false);
    return status;
}
