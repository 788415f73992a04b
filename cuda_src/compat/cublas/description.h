/* Every form of gemm, and what it is to the core. It calls nothing, so both libraries share it. */
#ifndef DESCRIPTION_H
#define DESCRIPTION_H

#include "flags.h"
#include "numbers.h"

/* In a batch of pointers, `data` leads to an array of those. */
typedef struct {
    const void *data;
    cudaDataType type;
    int64_t ld, stride;
} operand;

typedef struct {
    cublasOperation_t transa, transb;
    int64_t m, n, k;
    const void *alpha;
    operand a, b;
    const void *beta;
    operand c;
    int64_t count;
    bool has_pointers;
    cublasComputeType_t compute_type;
    cublasGemmAlgo_t algorithm;
} product;

/* GemmEx also takes a data type in its place, as it did before cuBLAS 11. CuPy passes those. */
cublasComputeType_t compute_type_for(int given);
bool is_pedantic(cublasComputeType_t type);
/* Neither pedantic nor FAST. */
cublasComputeType_t sums_of(cublasComputeType_t type);

/* Returns false if the core has no product of those types. To the core, a scalar that is NULL and
 * an `ld` or a count that is 0 mean their defaults, so the caller sees to those. */
bool describe(const product *given, blasgpu_gemm_desc *desc);

/* Of alpha and beta, as the core takes them. */
static inline size_t scalar_bytes(const blasgpu_gemm_desc *desc) {
    return bytes_of(desc->compute_type);
}

#endif
