/* Loops of small BLAS calls. launcher.py describes what it reads and writes. */
#define _XOPEN_SOURCE 700
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double ddot_(const int *, const double *, const int *, const double *, const int *);
void daxpy_(const int *, const double *, const double *, const int *, double *, const int *);
void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *, size_t, size_t);

enum { ROOM = 4096 };

static const int ONE = 1;
static const double UNIT = 1, ZERO = 0, FACTORS[] = {0.37, 1};
/* Not a multiple of a page apart, where loads and stores would seem to clash. */
static _Alignas(64) double pool[3][ROOM + 128];
static double *const a = pool[0], *const b = pool[1], *const c = pool[2];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static void save(int m, int n, int k, const double *left, const double *right) {
    FILE *file = fopen("sample", "wb");
    if (!file) exit(EXIT_FAILURE);
    fwrite((double[]){m, n, k}, sizeof(double), 3, file);
    fwrite(left, sizeof(double), m * k, file);
    fwrite(right, sizeof(double), k * n, file);
    fwrite(c, sizeof(double), m * n, file);
    fclose(file);
}

static double time_dot(int n, int calls) {
    const double begin = now();
    for (int i = 0; i < calls; i++) c[0] = ddot_(&n, a, &ONE, b, &ONE);
    const double seconds = now() - begin;
    save(1, 1, n, a, b);
    return seconds;
}

static double time_axpy(int n, int calls) {
    const double begin = now();
    for (int i = 0; i < calls; i++) daxpy_(&n, FACTORS, a, &ONE, c, &ONE);
    const double seconds = now() - begin;
    /* One more, as the product of [x y] and [alpha; 1]. */
    memcpy(c, a + n, n * sizeof *c);
    daxpy_(&n, FACTORS, a, &ONE, c, &ONE);
    save(n, 1, 2, a, FACTORS);
    return seconds;
}

static double time_product(int n, int calls) {
    const double begin = now();
    for (int i = 0; i < calls; i++)
        dgemm_("N", "N", &n, &n, &n, &UNIT, a, &n, b, &n, &ZERO, c, &n, 1, 1);
    const double seconds = now() - begin;
    save(n, n, n, a, b);
    return seconds;
}

int main(void) {
    for (int i = 0; i < ROOM; i++) a[i] = drand48() - 0.5, b[i] = drand48() - 0.5;
    char job[16];
    int n, calls;
    while (scanf("%15s %d %d", job, &n, &calls) == 3 && n * n <= ROOM) {
        double (*time_job)(int, int) = strcmp(job, "dot") == 0    ? time_dot
                                       : strcmp(job, "axpy") == 0 ? time_axpy
                                                                  : time_product;
        printf("seconds: %.9f\n", time_job(n, calls));
        fflush(stdout);
    }
}
