/* What cuBLAS's interface needs of CUDA's headers, for a machine that has none.
 *
 * SPDX-License-Identifier: Apache-2.0
 */

typedef struct CUstream_st *cudaStream_t;

typedef enum cudaDataType_t {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_R_8I = 3,
    CUDA_C_32F = 4,
    CUDA_C_64F = 5,
    CUDA_R_32I = 10,
    CUDA_R_16BF = 14
} cudaDataType,
    cudaDataType_t;

typedef struct __attribute__((aligned(8))) {
    float x, y;
} cuComplex, cuFloatComplex;

typedef struct __attribute__((aligned(16))) {
    double x, y;
} cuDoubleComplex;

static inline cuComplex make_cuComplex(float re, float im) {
    const cuComplex z = {re, im};
    return z;
}
static inline cuDoubleComplex make_cuDoubleComplex(double re, double im) {
    const cuDoubleComplex z = {re, im};
    return z;
}
static inline cuComplex make_cuFloatComplex(float re, float im) { return make_cuComplex(re, im); }
static inline float cuCrealf(cuComplex z) { return z.x; }
static inline float cuCimagf(cuComplex z) { return z.y; }
static inline double cuCreal(cuDoubleComplex z) { return z.x; }
static inline double cuCimag(cuDoubleComplex z) { return z.y; }
