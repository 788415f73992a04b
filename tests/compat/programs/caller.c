/* Makes the BLAS calls that its arguments name, and prints a result of each. It serves as a program
 * and as a plug-in, and takes WIDE and INTEL as traced_blas.c does. */
#define _POSIX_C_SOURCE 200809L
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef WIDE
typedef long Int;
#else
typedef int Int;
#endif

void dgemm_(const char *, const char *, const Int *, const Int *, const Int *, const double *,
            const double *, const Int *, const double *, const Int *, const double *, double *,
            const Int *);
void cblas_dgemm(int, int, int, Int, Int, Int, double, const double *, Int, const double *, Int,
                 double, double *, Int);
void cblas_daxpy(Int, double, const double *, Int, double *, Int);
void xerbla_(const char *, const Int *, size_t);
void cblas_xerbla(int, const char *, const char *, ...);

enum { COL_MAJOR = 102, NO_TRANS = 111, TRANS = 112, THREADS = 4 };

static double *filled(Int count, double value) {
    double *array = malloc(count * sizeof *array);
    for (Int i = 0; i < count; i++) array[i] = value;
    return array;
}

/* A true BLAS makes each element 3k + 5 beta. */
static void multiply(Int m, Int lda, double beta, int is_cblas) {
    const Int n = m + 1, k = m + 2, ldb = m + 4, ldc = m + 5;
    const double alpha = 0.5;
    double *a = filled(lda * k, 2), *b = filled(ldb * k, 3), *c = filled(ldc * n, 5);
    if (is_cblas)
        cblas_dgemm(COL_MAJOR, NO_TRANS, TRANS, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    else
        dgemm_("N", "T", &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
    printf("c = %g\n", *c);
    free(a), free(b), free(c);
}

/* C is the second half of A, or else begins right after it. */
static void multiply_within_one_array(int overlaps) {
    const Int m = 1000, k = 2 * m;
    const double one = 1, zero = 0;
    double *a = filled(3 * m * m, 2), *b = filled(k * m, 3), *c = a + (overlaps ? m : k) * m;
    dgemm_("N", "N", &m, &m, &k, &one, a, &m, b, &k, &zero, c, &m);
    printf("c = %g\n", *c);
    free(a), free(b);
}

static void add(void) {
    double x = 2, y = 3;
    errno = 0;
    cblas_daxpy(1, 0.25, &x, -7, &y, 9);
    printf("y = %g, errno = %d\n", y, errno);
}

static void dot(void) {
    const Int one = 1;
    double complex x = 3, result;
#ifdef INTEL
    void zdotc_(void *, const Int *, const void *, const Int *, const void *, const Int *);
    zdotc_(&result, &one, &x, &one, &x, &one);
#else
    double complex zdotc_(const Int *, const void *, const Int *, const void *, const Int *);
    result = zdotc_(&one, &x, &one, &x, &one);
#endif
    printf("dot = %g %g\n", creal(result), cimag(result));
}

static void complain(void) {
    xerbla_("DGEQRF", &(Int){4}, 6);
    cblas_xerbla(5, "cblas_mine", "%s %d %g\n", "text", 6, 7.5);
}

static void *large_product(void *unused) {
    multiply(1000, 1003, 0, 0);
    return unused;
}

static void in_threads(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, large_product, NULL);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void in_child(void) {
    int status;
    if (fork() == 0) large_product(NULL), fflush(stdout), _exit(0);
    wait(&status);
    printf("status = %d\n", status);
}

static void list_core(void) {
    char line[4096];
    int found = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) found |= strstr(line, "libblasgpu.so.1") != NULL;
    fclose(maps);
    printf("core = %d\n", found);
}

void call(const char *what) {
    if (strcmp(what, "small") == 0) multiply(2, 5, 1, 0);
    if (strcmp(what, "medium") == 0) multiply(130, 133, 1, 0);
    if (strcmp(what, "large") == 0) large_product(NULL);
    if (strcmp(what, "update") == 0) multiply(1000, 1003, 1, 0);
    if (strcmp(what, "illegal") == 0) multiply(1000, 999, 0, 0);
    if (strcmp(what, "small_cblas") == 0) multiply(2, 5, 1, 1);
    if (strcmp(what, "large_cblas") == 0) multiply(1000, 1003, 0, 1);
    if (strcmp(what, "overlapping") == 0) multiply_within_one_array(1);
    if (strcmp(what, "adjacent") == 0) multiply_within_one_array(0);
    if (strcmp(what, "add") == 0) add();
    if (strcmp(what, "dot") == 0) dot();
    if (strcmp(what, "complain") == 0) complain();
    if (strcmp(what, "threads") == 0) in_threads();
    if (strcmp(what, "fork") == 0) in_child();
    if (strcmp(what, "core") == 0) list_core();
    if (strcmp(what, "flags") == 0) printf("invalid = %d\n", fetestexcept(FE_INVALID));
    fflush(stdout);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) call(argv[i]);
}
