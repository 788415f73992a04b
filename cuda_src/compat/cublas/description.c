#include "description.h"

/* What A and B may be beside C, with the sums that cuBLAS asks for. */
static const struct mix {
    cudaDataType inputs, output;
    cublasComputeType_t sums;
    blasgpu_type input_type, output_type, compute_type;
} MIXES[] = {
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_F32, BLASGPU_TYPE_F32,
     BLASGPU_TYPE_F32},
    {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, BLASGPU_TYPE_F64, BLASGPU_TYPE_F64,
     BLASGPU_TYPE_F64},
    {CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_COMPLEX_F32, BLASGPU_TYPE_COMPLEX_F32,
     BLASGPU_TYPE_COMPLEX_F32},
    {CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F, BLASGPU_TYPE_COMPLEX_F64, BLASGPU_TYPE_COMPLEX_F64,
     BLASGPU_TYPE_COMPLEX_F64},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, BLASGPU_TYPE_F16, BLASGPU_TYPE_F16,
     BLASGPU_TYPE_F16},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_F16, BLASGPU_TYPE_F16,
     BLASGPU_TYPE_F16},
    {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_F16, BLASGPU_TYPE_F32,
     BLASGPU_TYPE_F16},
    {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_BF16, BLASGPU_TYPE_BF16,
     BLASGPU_TYPE_BF16},
    {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_BF16, BLASGPU_TYPE_F32,
     BLASGPU_TYPE_BF16},
    {CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F, BLASGPU_TYPE_I8, BLASGPU_TYPE_F32,
     BLASGPU_TYPE_F32},
};

cublasComputeType_t compute_type_for(int given) {
    if (given == CUDA_R_32F || given == CUDA_C_32F) return CUBLAS_COMPUTE_32F;
    if (given == CUDA_R_64F || given == CUDA_C_64F) return CUBLAS_COMPUTE_64F;
    return given == CUDA_R_16F ? CUBLAS_COMPUTE_16F : (cublasComputeType_t)given;
}

bool is_pedantic(cublasComputeType_t type) {
    return type == CUBLAS_COMPUTE_16F_PEDANTIC || type == CUBLAS_COMPUTE_32F_PEDANTIC ||
           type == CUBLAS_COMPUTE_64F_PEDANTIC;
}

cublasComputeType_t sums_of(cublasComputeType_t type) {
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

bool describe(const product *p, blasgpu_gemm_desc *desc) {
    const struct mix *mix = mix_of(p);
    if (!mix) return false;
    *desc = (blasgpu_gemm_desc){
        .size = sizeof *desc,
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
        .batch_of_pointers = p->has_pointers,
    };
    return true;
}
