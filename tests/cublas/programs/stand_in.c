/* Stands in for NVIDIA's cuBLAS and cuBLASLt of one RELEASE. It computes nothing: a routine prints
 * its name and arguments, and returns a status that no other library does. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PASSED_ON = 99, NO_SUCH_ATTRIBUTE = 7, ATTRIBUTES = 32 };

typedef struct {
    void *stream;
    int pointer_mode, math_mode;
} Handle;

int cublasCreate_v2(Handle **handle) { return !(*handle = calloc(1, sizeof **handle)); }
int cublasDestroy_v2(Handle *handle) { return free(handle), 0; }
int cublasSetKernelStream(void *stream) { return (void)stream, 0; }

#define SETTING(Name, Type, field)                                                                 \
    int cublasSet##Name(Handle *handle, Type value) { return handle->field = value, 0; }           \
    int cublasGet##Name(Handle *handle, Type *value) { return *value = handle->field, 0; }

SETTING(Stream_v2, void *, stream)
SETTING(PointerMode_v2, int, pointer_mode)
SETTING(MathMode, int, math_mode)

int cublasSgemm_v2(Handle *handle, int transa, int transb, int m, int n, int k, const float *alpha,
                   const float *a, int lda, const float *b, int ldb, const float *beta, float *c,
                   int ldc) {
    printf("%d Sgemm_v2 %d %d %d %d %d %d %g %g %d %g %d %g %g %d\n", RELEASE, !!handle, transa,
           transb, m, n, k, *alpha, *a, lda, *b, ldb, *beta, *c, ldc);
    return PASSED_ON;
}

void cublasSgemm(char transa, char transb, int m, int n, int k, float alpha, const float *a,
                 int lda, const float *b, int ldb, float beta, float *c, int ldc) {
    printf("%d Sgemm %c %c %d %d %d %g %g %d %g %d %g %g %d\n", RELEASE, transa, transb, m, n, k,
           alpha, *a, lda, *b, ldb, beta, *c, ldc);
}

int cublasGemmEx(void) { return PASSED_ON; }
int cublasStrmm_v2(void) { return PASSED_ON; }
int cublasLtMatmul(void) { return PASSED_ON; }

/* ---- The descriptors of cuBLASLt ---- */

typedef struct {
    int64_t values[ATTRIBUTES];
    size_t sizes[ATTRIBUTES];
} Descriptor;

static int make(Descriptor **made, Descriptor first) {
    if ((*made = malloc(sizeof first))) **made = first;
    return !*made;
}

int cublasLtCreate(Handle **handle) { return cublasCreate_v2(handle); }

int cublasLtMatrixLayoutCreate(Descriptor **made, int type, int64_t rows, int64_t cols,
                               int64_t ld) {
    return make(made, (Descriptor){{type, 0, rows, cols, ld, 1}, {4, 4, 8, 8, 8, 4, 8, 8}});
}

int cublasLtMatmulDescCreate(Descriptor **made, int compute_type, int scale_type) {
    return make(made, (Descriptor){{compute_type, scale_type, [6] = 2, 1, [26] = -1},
                                   {4, 4, 4, 4, 4, 4, 4, 4, 8, [10] = 8, [17] = 8, [26] = 4}});
}

#define ATTRIBUTES_OF(Kind)                                                                        \
    int cublasLt##Kind##SetAttribute(Descriptor *of, int which, const void *value, size_t size) {  \
        if (size != of->sizes[which]) return NO_SUCH_ATTRIBUTE;                                    \
        return memcpy(&of->values[which], value, size), 0;                                         \
    }                                                                                              \
    int cublasLt##Kind##GetAttribute(Descriptor *of, int which, void *value, size_t size) {        \
        if (size != of->sizes[which]) return NO_SUCH_ATTRIBUTE;                                    \
        return memcpy(value, &of->values[which], size), 0;                                         \
    }

ATTRIBUTES_OF(MatrixLayout)
ATTRIBUTES_OF(MatmulDesc)

/* ---- The driver, on a GPU that is full. Its functions count their calls. ---- */

enum { OUT_OF_MEMORY = 2 };

static int allocate(int *count) { return ++*count, OUT_OF_MEMORY; }
static int start(int *count) { return allocate(count); }

int cuGetProcAddress_v2(const char *name, void **found) {
    *found = strcmp(name, "cuGetProcAddress") == 0 ? (void *)cuGetProcAddress_v2
             : strcmp(name, "cuMemAlloc") == 0     ? (void *)allocate
                                                   : (void *)start;
    return 0;
}
