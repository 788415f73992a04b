// What a C++ program takes from the header: short names, and the older compute type of GemmEx.
#include <cstdio>
#include <cublas_v2.h>

int main() {
    cublasHandle_t handle;
    const cuDoubleComplex one = make_cuDoubleComplex(1, 0), a = make_cuDoubleComplex(2, 3);
    cuDoubleComplex c = one;
    double norm = 0;
    if (cublasCreate(&handle) || cublasSetStream(handle, nullptr) ||
        cublasGemmEx(handle, CUBLAS_OP_C, CUBLAS_OP_N, 1, 1, 1, &one, &a, CUDA_C_64F, 1, &a,
                     CUDA_C_64F, 1, &one, &c, CUDA_C_64F, 1, CUDA_C_64F, CUBLAS_GEMM_DEFAULT) ||
        cublasDznrm2_64(handle, 1, &c, 1, &norm))
        return 1;
    std::printf("%g %g %g\n", cuCreal(c), cuCimag(c), norm);
    return cublasDestroy(handle);
}
