/* D = classic_sgemm(A, B, C) returns A*B + C for square doubles, as hand-written cuBLAS gateways
 * do: every step in turn, on one thread, with nothing kept between calls. It is only the peer of
 * `pyblasgpu bench`.
 *
 * The variables CLASSIC_CUBLAS and CLASSIC_CUDART name the libraries, so it builds without CUDA.
 * A failure ends the benchmark's Octave, so it does not clean up.
 */
#include "mex.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2, NO_TRANSPOSE = 0, OPERANDS = 3 };

static int (*cuda_malloc)(void **pointer, size_t bytes);
static int (*cuda_free)(void *pointer);
static int (*cuda_memcpy)(void *to, const void *from, size_t bytes, int kind);
static int (*cublas_create)(void **handle);
static int (*cublas_destroy)(void *handle);
static int (*cublas_sgemm)(void *handle, int transa, int transb, int m, int n, int k,
                           const float *alpha, const float *a, int lda, const float *b, int ldb,
                           const float *beta, float *c, int ldc);

static void *find(const char *variable, const char *name) {
    const char *path = getenv(variable);
    if (path == NULL) mexErrMsgIdAndTxt("classic:load", "%s is not set", variable);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *function = library == NULL ? NULL : dlsym(library, name);
    if (function == NULL) mexErrMsgIdAndTxt("classic:load", "%s", dlerror());
    return function;
}

static void load_libraries(void) {
    *(void **)&cuda_malloc = find("CLASSIC_CUDART", "cudaMalloc");
    *(void **)&cuda_free = find("CLASSIC_CUDART", "cudaFree");
    *(void **)&cuda_memcpy = find("CLASSIC_CUDART", "cudaMemcpy");
    *(void **)&cublas_create = find("CLASSIC_CUBLAS", "cublasCreate_v2");
    *(void **)&cublas_destroy = find("CLASSIC_CUBLAS", "cublasDestroy_v2");
    *(void **)&cublas_sgemm = find("CLASSIC_CUBLAS", "cublasSgemm_v2");
}

static void check(int status, const char *step) {
    if (status != 0) mexErrMsgIdAndTxt("classic:device", "%s failed with status %d", step, status);
}

static float *to_floats(const mxArray *matrix, size_t n) {
    if (!mxIsDouble(matrix) || mxIsComplex(matrix) || mxIsSparse(matrix) || mxGetM(matrix) != n ||
        mxGetN(matrix) != n)
        mexErrMsgTxt("A, B and C must be square matrices of doubles, of one size");
    const double *doubles = mxGetData(matrix);
    float *floats = mxMalloc(n * n * sizeof *floats);
    for (size_t i = 0; i < n * n; ++i) floats[i] = (float)doubles[i];
    return floats;
}

/* Overwrites the last operand. */
static void multiply(float *const host[OPERANDS], int n) {
    const size_t bytes = (size_t)n * (size_t)n * sizeof(float);
    const float one = 1;
    void *handle, *device[OPERANDS];
    check(cublas_create(&handle), "cublasCreate");
    for (int i = 0; i < OPERANDS; ++i) {
        check(cuda_malloc(&device[i], bytes), "cudaMalloc");
        check(cuda_memcpy(device[i], host[i], bytes, HOST_TO_DEVICE), "the upload");
    }
    check(cublas_sgemm(handle, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, &one, device[0], n, device[1],
                       n, &one, device[2], n),
          "cublasSgemm");
    check(cuda_memcpy(host[2], device[2], bytes, DEVICE_TO_HOST), "the download");
    for (int i = 0; i < OPERANDS; ++i) check(cuda_free(device[i]), "cudaFree");
    check(cublas_destroy(handle), "cublasDestroy");
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    if (nrhs != OPERANDS || nlhs > 1) mexErrMsgTxt("call it as D = classic_sgemm(A, B, C)");
    if (cublas_sgemm == NULL) load_libraries();

    const size_t n = mxGetM(prhs[0]);
    float *host[OPERANDS];
    for (int i = 0; i < OPERANDS; ++i) host[i] = to_floats(prhs[i], n);
    multiply(host, (int)n);

    plhs[0] = mxCreateUninitNumericMatrix(n, n, mxDOUBLE_CLASS, mxREAL);
    double *result = mxGetData(plhs[0]);
    for (size_t i = 0; i < n * n; ++i) result[i] = host[2][i];
    for (int i = 0; i < OPERANDS; ++i) mxFree(host[i]);
}
