/* Each kind of result comes back as gfortran and CBLAS have it. */
#include <complex.h>

#include "check.h"

float complex cdotu_(const int *, const void *, const int *, const void *, const int *);
float complex cdotc_(const int *, const void *, const int *, const void *, const int *);
double complex zdotu_(const int *, const void *, const int *, const void *, const int *);
double complex zdotc_(const int *, const void *, const int *, const void *, const int *);
void zdotusub_(const int *, const void *, const int *, const void *, const int *, void *);
void cblas_cdotu_sub(int, const void *, int, const void *, int, void *);
void cblas_cdotc_sub(int, const void *, int, const void *, int, void *);
void cblas_zdotu_sub(int, const void *, int, const void *, int, void *);
void cblas_zdotc_sub(int, const void *, int, const void *, int, void *);

float sdot_(const int *, const float *, const int *, const float *, const int *);
void sasumsub_(const int *, const float *, const int *, float *);
float cblas_sdsdot(int, float, const float *, int, const float *, int);
double cblas_dsdot(int, const float *, int, const float *, int);

int isamax_(const int *, const float *, const int *);
void isamaxsub_(const int *, const float *, const int *, int *);
size_t cblas_isamax(int, const float *, int);

int lsame_(const char *, const char *, size_t, size_t);
float scabs1_(const void *);
double dcabs1_(const void *);
void scabs1sub_(const void *, float *);
void dcabs1sub_(const void *, double *);
float cblas_scabs1(const void *);
double cblas_dcabs1(const void *);

static const int ZERO = 0, ONE = 1, THREE = 3, MINUS_ONE = -1;
static const float complex C[] = {1 + I, 1 + I, 1 + I};
static const double complex Z[] = {1 + I, 1 + I, 1 + I};

static void fortran_returns_complex_values(void) {
    CHECK(cdotu_(&THREE, C, &ONE, C, &ONE) == 6 * I);
    CHECK(cdotc_(&THREE, C, &ONE, C, &ONE) == 6);
    CHECK(zdotu_(&THREE, Z, &ONE, Z, &ONE) == 6 * I);
    CHECK(zdotc_(&THREE, Z, &ONE, Z, &ONE) == 6);
    CHECK(zdotc_(&ZERO, Z, &ONE, Z, &ONE) == 0);
    double complex z;
    zdotusub_(&THREE, Z, &ONE, Z, &ONE, &z);
    CHECK(z == 6 * I);
}

static void cblas_stores_complex_values(void) {
    float complex c[] = {-1, -1, -1};
    cblas_cdotc_sub(3, C, 1, C, 1, &c[1]);
    cblas_cdotu_sub(3, C, 1, C, 1, &c[0]);
    CHECK(c[0] == 6 * I && c[1] == 6 && c[2] == -1);
    double complex z[] = {-1, -1, -1};
    cblas_zdotc_sub(3, Z, 1, Z, 1, &z[1]);
    cblas_zdotu_sub(3, Z, 1, Z, 1, &z[0]);
    CHECK(z[0] == 6 * I && z[1] == 6 && z[2] == -1);
}

static void single_precision_returns_floats(void) {
    const float x[] = {1, -2, 3}, large[] = {4096, 1};
    CHECK(sdot_(&THREE, x, &ONE, x, &MINUS_ONE) == 10);
    float sums[] = {-1, -1};
    sasumsub_(&THREE, x, &ONE, sums);
    CHECK(sums[0] == 6 && sums[1] == -1);
    /* A float cannot hold 2^24 + 1. */
    CHECK(cblas_dsdot(2, large, 1, large, 1) == 16777217);
    CHECK(cblas_sdsdot(2, -16777216.0f, large, 1, large, 1) == 1);
}

static void fortran_counts_from_one_and_cblas_from_zero(void) {
    const float x[] = {8, -7, 9, 5, 9, 8, 7, 7};
    const int n = COUNT(x);
    CHECK(isamax_(&n, x, &ONE) == 3 && cblas_isamax(n, x, 1) == 2);
    CHECK(isamax_(&ONE, x, &ONE) == 1 && cblas_isamax(1, x, 1) == 0);
    CHECK(isamax_(&ZERO, x, &ONE) == 0 && isamax_(&MINUS_ONE, x, &ONE) == 0);
    CHECK(isamax_(&n, x, &ZERO) == 0 && isamax_(&n, x, &MINUS_ONE) == 0);
    CHECK(cblas_isamax(0, x, 1) == 0 && cblas_isamax(n, x, -1) == 0);
    int indices[] = {-1, -1};
    isamaxsub_(&n, x, &ONE, indices);
    CHECK(indices[0] == 3 && indices[1] == -1);
}

static void auxiliary_functions(void) {
    CHECK(lsame_("n", "No", 1, 2) == 1 && lsame_("Z", "z", 1, 1) == 1);
    CHECK(lsame_("N", "T", 1, 1) == 0 && lsame_("[", "{", 1, 1) == 0);
    const float complex c = -3 - 4 * I;
    const double complex z = c;
    float single;
    double wide;
    scabs1sub_(&c, &single);
    dcabs1sub_(&z, &wide);
    CHECK(scabs1_(&c) == 7 && cblas_scabs1(&c) == 7 && single == 7);
    CHECK(dcabs1_(&z) == 7 && cblas_dcabs1(&z) == 7 && wide == 7);
}

int main(void) {
    RUN(fortran_returns_complex_values);
    RUN(cblas_stores_complex_values);
    RUN(single_precision_returns_floats);
    RUN(fortran_counts_from_one_and_cblas_from_zero);
    RUN(auxiliary_functions);
    return finish();
}
