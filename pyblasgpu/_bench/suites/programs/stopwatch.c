/* Preloaded ahead of a BLAS, this prints how long each call of dgemm_ stays in there. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

typedef void *P;

void dgemm_(P transa, P transb, P m, P n, P k, P alpha, P a, P lda, P b, P ldb, P beta, P c,
            P ldc) {
    void (*next)(P, P, P, P, P, P, P, P, P, P, P, P, P, size_t, size_t) =
        dlsym(RTLD_NEXT, "dgemm_");
    struct timespec begin, end;
    clock_gettime(CLOCK_MONOTONIC, &begin);
    next(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1, 1);
    clock_gettime(CLOCK_MONOTONIC, &end);
    dprintf(1, "inside: %.9f\n", end.tv_sec - begin.tv_sec + 1e-9 * (end.tv_nsec - begin.tv_nsec));
}
