/* Has no xerbla of its own, and prints what it gets. With any argument, illegal calls come first.
 */
#include <stdio.h>

void dgemv_(const char *, const int *, const int *, const double *, const double *, const int *,
            const double *, const int *, const double *, double *, const int *);
void cblas_dgemv(int, int, int, int, double, const double *, int, const double *, int, double,
                 double *, int);
double ddot_(const int *, const double *, const int *, const double *, const int *);
void xerbla_(const char *, const int *, size_t);

enum { ROW_MAJOR = 101, NO_TRANS = 111 };

int main(int argc, char **argv) {
    (void)argv;
    const int one = 1, two = 2;
    const double unit = 1, a[] = {1, 2, 3, 4};
    double y[] = {5, 6};
    if (argc > 1) {
        dgemv_("N", &two, &two, &unit, a, &one, a, &one, &unit, y, &one);
        dgemv_("X", &two, &two, &unit, a, &two, a, &one, &unit, y, &one);
        cblas_dgemv(ROW_MAJOR, NO_TRANS, 2, 2, 1, a, 2, a, 1, 1, y, 0);
        xerbla_("DGETRFXXX", &two, 6); /* as LAPACK calls it, with no terminator */
    }
    cblas_dgemv(ROW_MAJOR, NO_TRANS, 2, 2, 1, a, 2, a, 1, 1, y, 1);
    printf("%g %g %g\n", y[0], y[1], ddot_(&two, a, &one, a, &one));
}
