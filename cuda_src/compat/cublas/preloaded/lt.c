/* cublasLtMatmul. Its descriptors are opaque, so the program's own library is asked about them. */
#include "compat/cublas/preloaded/call.h"

#define OWN_LT(call, function) OWN_IN("libcublasLt.so", call, function)

/* The numbers of cuBLASLt's attributes, and of their values. */
enum { TYPE, ORDER, ROWS, COLS, LD, BATCH_COUNT, BATCH_OFFSET, PLANE_OFFSET, BATCH_MODE };
enum {
    COMPUTE_TYPE,
    SCALE_TYPE,
    POINTER_MODE,
    TRANSA,
    TRANSB,
    TRANSC,
    FILL_MODE,
    EPILOGUE,
    BIAS,
    BIAS_BATCH_STRIDE = 10,
    FIRST_SCALE_POINTER = 17, /* those of A, B, C and D, and then that of D's largest element */
    LAST_SCALE_POINTER = 21,
    BIAS_TYPE = 26,
    IN_COUNTERS = 29,
    OUT_COUNTERS = 30
};
enum { ROW_ORDER = 1, NO_EPILOGUE = 1, RELU = 2, ADD_BIAS = 4, TYPE_OF_D = -1 };

typedef struct {
    cublasStatus_t (*get)(void *, int attribute, void *value, size_t bytes, size_t *written);
    void *object;
} Descriptor;

/* For attributes that some releases lack, and for those that every release has. */
enum { UNUSED = 0, UNREADABLE = INT32_MIN };

static int32_t narrow(Descriptor of, int attribute, int32_t otherwise) {
    int32_t value;
    return of.get(of.object, attribute, &value, sizeof value, NULL) ? otherwise : value;
}

static int64_t wide(Descriptor of, int attribute, int64_t otherwise) {
    int64_t value;
    return of.get(of.object, attribute, &value, sizeof value, NULL) ? otherwise : value;
}

typedef struct {
    int64_t rows, cols, count, strides[2];
    operand stored;
} Layout;

/* Returns false unless it is an ordinary matrix, or a strided batch of them. */
static bool read_layout(Descriptor of, const void *data, Layout *layout) {
    const int32_t order = narrow(of, ORDER, UNREADABLE);
    const int64_t ld = wide(of, LD, UNREADABLE);
    *layout = (Layout){wide(of, ROWS, UNREADABLE),
                       wide(of, COLS, UNREADABLE),
                       narrow(of, BATCH_COUNT, UNREADABLE),
                       {order == ROW_ORDER ? ld : 1, order == ROW_ORDER ? 1 : ld},
                       {data, narrow(of, TYPE, UNREADABLE), ld, wide(of, BATCH_OFFSET, 0)}};
    return (unsigned)order <= ROW_ORDER &&
           ld >= (order == ROW_ORDER ? layout->cols : layout->rows) &&
           !wide(of, PLANE_OFFSET, UNREADABLE) && !narrow(of, BATCH_MODE, UNUSED);
}

static bool has_extent(const Layout *x, cublasOperation_t op, const product *p, int64_t rows,
                       int64_t cols) {
    const bool is_turned = op != CUBLAS_OP_N;
    return x->rows == (is_turned ? cols : rows) && x->cols == (is_turned ? rows : cols) &&
           x->count == p->count;
}

static bool is_plain(Descriptor operation) {
    for (int attribute = FIRST_SCALE_POINTER; attribute <= LAST_SCALE_POINTER; attribute++)
        if (wide(operation, attribute, UNUSED)) return false;
    return narrow(operation, TRANSC, UNREADABLE) == CUBLAS_OP_N &&
           narrow(operation, FILL_MODE, UNREADABLE) == CUBLAS_FILL_MODE_FULL &&
           !wide(operation, IN_COUNTERS, UNUSED) && !wide(operation, OUT_COUNTERS, UNUSED);
}

static bool add_epilogue(Descriptor operation, cudaDataType type, blasgpu_gemm_desc *desc) {
    const int32_t epilogue = narrow(operation, EPILOGUE, UNREADABLE);
    if (epilogue == NO_EPILOGUE) return true;
    if (!epilogue || epilogue & ~(RELU | ADD_BIAS) || is_complex(desc->compute_type)) return false;
    if (epilogue & RELU) desc->activation = BLASGPU_ACTIVATION_RELU;
    if (!(epilogue & ADD_BIAS)) return true;
    const int32_t bias_type = narrow(operation, BIAS_TYPE, TYPE_OF_D);
    desc->bias = (const void *)(intptr_t)wide(operation, BIAS, 0);
    desc->bias_kind = BLASGPU_BIAS_PER_ROW;
    return desc->bias && (bias_type == TYPE_OF_D || bias_type == (int32_t)type) &&
           !wide(operation, BIAS_BATCH_STRIDE, UNUSED) && desc->d_strides[0] == 1;
}

static bool serve(Call *call, Descriptor operation, const void *alpha, const void *beta,
                  void *const layouts[4], const void *const matrices[4]) {
    Descriptor of[4];
    for (int i = 0; i < 4; i++) {
        if (!layouts[i]) return false;
        of[i] = (Descriptor){OWN_LT(call, cublasLtMatrixLayoutGetAttribute), layouts[i]};
    }
    /* Most calls go no further than these few questions. */
    const cudaDataType type = narrow(of[0], TYPE, UNREADABLE);
    if (type != CUDA_R_32F && type != CUDA_R_64F && type != CUDA_C_32F && type != CUDA_C_64F)
        return false;
    Layout a, b, c, d;
    product p = {.transa = narrow(operation, TRANSA, UNREADABLE), .alpha = alpha, .beta = beta};
    p.m = wide(of[3], ROWS, UNREADABLE), p.n = wide(of[3], COLS, UNREADABLE);
    p.k = wide(of[0], p.transa == CUBLAS_OP_N ? COLS : ROWS, UNREADABLE);
    p.count = narrow(of[3], BATCH_COUNT, UNREADABLE);
    if (!is_promising(call, (struct Problem){NULL, p.m, p.n, p.k, p.count, type})) return false;
    p.compute_type = narrow(operation, COMPUTE_TYPE, UNREADABLE);
    if (sums_of(p.compute_type) != p.compute_type) return false;

    p.transb = narrow(operation, TRANSB, UNREADABLE);
    call->pointer_mode = narrow(operation, POINTER_MODE, UNREADABLE);
    const bool is_understood =
        read_layout(of[0], matrices[0], &a) && has_extent(&a, p.transa, &p, p.m, p.k) &&
        read_layout(of[1], matrices[1], &b) && has_extent(&b, p.transb, &p, p.k, p.n) &&
        read_layout(of[2], matrices[2], &c) && has_extent(&c, CUBLAS_OP_N, &p, p.m, p.n) &&
        read_layout(of[3], matrices[3], &d) && d.stored.type == type && d.stored.data &&
        narrow(operation, SCALE_TYPE, UNREADABLE) == (int32_t)type &&
        (unsigned)call->pointer_mode <= CUBLAS_POINTER_MODE_DEVICE && is_plain(operation);
    if (!is_understood) return false;

    p.a = a.stored, p.b = b.stored, p.c = c.stored;
    blasgpu_gemm_desc desc;
    if (!describe(&p, &desc)) return false;
    desc.d = (void *)d.stored.data, desc.d_type = desc.c_type,
    desc.d_batch_stride = d.stored.stride;
    desc.a_strides = a.strides, desc.b_strides = b.strides;
    desc.c_strides = c.strides, desc.d_strides = d.strides;
    return add_epilogue(operation, type, &desc) && serve_desc(call, desc);
}

cublasStatus_t lt_matmul(Call *call, void *handle, void *operation, const void *alpha,
                         const void *a, void *a_layout, const void *b, void *b_layout,
                         const void *beta, const void *c, void *c_layout, void *d, void *d_layout,
                         const void *algorithm, void *workspace, size_t workspace_bytes,
                         cudaStream_t stream) {
    cublasStatus_t (*own)(void *, void *, const void *, const void *, void *, const void *, void *,
                          const void *, const void *, void *, void *, void *, const void *, void *,
                          size_t, cudaStream_t) = OWN_LT(call, cublasLtMatmul);
    call->stream = stream;
    if (handle && operation &&
        serve(call, (Descriptor){OWN_LT(call, cublasLtMatmulDescGetAttribute), operation}, alpha,
              beta, (void *[]){a_layout, b_layout, c_layout, d_layout},
              (const void *[]){a, b, c, d}))
        return call->status;
    return own(handle, operation, alpha, a, a_layout, b, b_layout, beta, c, c_layout, d, d_layout,
               algorithm, workspace, workspace_bytes, stream);
}
