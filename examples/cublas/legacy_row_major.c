/* A program for cuBLAS's legacy interface, with C's row-major arrays. It names nothing of blasgpu.
 *
 *   cc legacy_row_major.c $(pyblasgpu config --cublas --cflags --libs) -o legacy_row_major
 */
#include <cublas.h>
#include <stdio.h>
#include <stdlib.h>

enum { M = 2, K = 3, N = 4 };

static void check(cublasStatus status) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    fprintf(stderr, "%s\n", cublasGetStatusName(status));
    exit(1);
}

static float *on_gpu(int count) {
    void *memory;
    check(cublasAlloc(count, sizeof(float), &memory));
    return memory;
}

int main(void) {
    const float a[M][K] = {{1, 2, 3}, {4, 5, 6}};
    const float b[K][N] = {{1, 0, -9, 2}, {0, 1, -9, 2}, {1, 1, 0, 2}};
    float c[M][N];

    check(cublasInit());
    float *gpu_a = on_gpu(M * K), *gpu_b = on_gpu(K * N), *gpu_c = on_gpu(M * N);
    check(cublasSetMatrix(K, M, sizeof(float), a, K, gpu_a, K));
    check(cublasSetMatrix(N, K, sizeof(float), b, N, gpu_b, N));

    /* Read by columns, each array is its own transpose, and C' = B' A'. */
    cublasSgemm('n', 'n', N, M, K, 1, gpu_b, N, gpu_a, K, 0, gpu_c, N);
    const int largest = cublasIsamax(M * N, gpu_c, 1);
    check(cublasGetError());
    check(cublasGetMatrix(N, M, sizeof(float), gpu_c, N, c, N));

    for (int i = 0; i < M; i++) printf("%g %g %g %g\n", c[i][0], c[i][1], c[i][2], c[i][3]);
    printf("the largest is number %d\n", largest);

    check(cublasFree(gpu_a));
    check(cublasFree(gpu_b));
    check(cublasFree(gpu_c));
    check(cublasShutdown());
    return 0;
}
