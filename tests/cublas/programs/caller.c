/* Makes a product of order n in both of cuBLAS's interfaces, and prints what came of it. It is a
 * program or a plug-in, and declares the functions itself, as it needs both. */
#include <stdio.h>
#include <stdlib.h>

int cublasCreate_v2(void **handle);
int cublasSetMathMode(void *handle, int mode);
int cublasSgemm_v2(void *handle, int transa, int transb, int m, int n, int k, const float *alpha,
                   const float *a, int lda, const float *b, int ldb, const float *beta, float *c,
                   int ldc);
void cublasSgemm(char transa, char transb, int m, int n, int k, float alpha, const float *a,
                 int lda, const float *b, int ldb, float beta, float *c, int ldc);

int multiply(int n, int math_mode) {
    const float alpha = 2, beta = 3;
    const int size = (n + 3) * n;
    float *a = malloc(3 * size * sizeof *a), *b = a + size, *c = b + size;
    void *handle;
    if (!a || cublasCreate_v2(&handle) || cublasSetMathMode(handle, math_mode)) return 1;
    for (int i = 0; i < size; i++) a[i] = 4, b[i] = 5, c[i] = 6;
    const int status =
        cublasSgemm_v2(handle, 1, 0, n, n, n, &alpha, a, n + 1, b, n + 2, &beta, c, n + 3);
    printf("status %d, c %g\n", status, *c);
    *c = 6;
    cublasSgemm('t', 'N', n, n, n, alpha, a, n + 1, b, n + 2, beta, c, n + 3);
    printf("c %g\n", *c);
    free(a);
    return fflush(stdout);
}

int main(int argc, char **argv) { return argc != 3 || multiply(atoi(argv[1]), atoi(argv[2])); }
