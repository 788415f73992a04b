/* Leaves itself as many MB of address space as its argument says, and prints a product of ones. A
 * second argument names the order of a product that comes before the shortage. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);

enum { N = 400 };

static double product(int n) {
    static double a[N * N], c[N * N];
    const double one = 1, zero = 0;
    for (int i = 0; i < N * N; i++) a[i] = 1, c[i] = -1;
    dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
    return c[n * n - 1];
}

int main(int argc, char **argv) {
    if (argc > 2) product(atoi(argv[2]));
    long pages;
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (fscanf(sizes, "%ld", &pages) != 1) return 2;
    const rlim_t most = pages * sysconf(_SC_PAGESIZE) + (atol(argv[1]) << 20);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){most, most}) != 0) return 2;
    printf("%g\n", product(100));
    printf("%g\n", product(N));
}
