/* A program's own xerbla gets an illegal argument under the name and position that it used. */
#include <stdio.h>
#include <string.h>

#include "check.h"

void dgemv_(const char *, const int *, const int *, const double *, const double *, const int *,
            const double *, const int *, const double *, double *, const int *);
void dgemmt_(const char *, const char *, const char *, const int *, const int *, const double *,
             const double *, const int *, const double *, const int *, const double *, double *,
             const int *);
void domatcopy_(const char *, const char *, const int *, const int *, const double *,
                const double *, const int *, double *, const int *);
void cspr_(const char *, const int *, const void *, const void *, const int *, void *);
void xerbla_array_(const char *, const int *, const int *);
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);
extern int RowMajorStrg;

static const int ZERO = 0, ONE = 1, TWO = 2;
static const double UNIT = 1, IN[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
static double out[9];
static char heard[200];

void xerbla_(const char *routine, const int *position, size_t length) {
    sprintf(heard + strlen(heard), "[%.*s] %d", (int)length, routine, *position);
}

void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    (void)format;
    sprintf(heard + strlen(heard), "%s %d", routine, position);
    CHECK(RowMajorStrg == 0);
}

static void expect(const char *report) {
    if (strcmp(heard, report) != 0) FAIL("heard \"%s\", not \"%s\"", heard, report);
    heard[0] = 0;
    for (int i = 0; i < COUNT(out); i++) CHECK(out[i] == 0);
}

static void fortran_callers(void) {
    dgemv_("N", &TWO, &TWO, &UNIT, IN, &ONE, IN, &ONE, &UNIT, out, &ONE);
    expect("[DGEMV ] 6");
    /* The code of this letter is CBLAS's number for no transpose. */
    dgemv_("o", &TWO, &TWO, &UNIT, IN, &ONE, IN, &ZERO, &UNIT, out, &ONE);
    expect("[DGEMV ] 1");
    dgemv_("R", &TWO, &TWO, &UNIT, IN, &TWO, IN, &ONE, &UNIT, out, &ONE);
    expect("[DGEMV ] 1");
    dgemmt_("l", "n", "t", &TWO, &TWO, &UNIT, IN, &TWO, IN, &TWO, &UNIT, out, &ONE);
    expect("[DGEMMT] 13");
    domatcopy_("X", "N", &TWO, &TWO, &UNIT, IN, &TWO, out, &TWO);
    expect("[DOMATCOPY] 1");
    domatcopy_("R", "T", &TWO, &ONE, &UNIT, IN, &ONE, out, &ONE);
    expect("[DOMATCOPY] 9");
    cspr_("U", &ONE, IN, IN, &ZERO, out);
    expect("[CSPR  ] 5");
}

static void cblas_callers(void) {
    const int none = BLASGPU_NO_TRANS;
    for (int layout = BLASGPU_ROW_MAJOR; layout <= BLASGPU_COL_MAJOR; layout++) {
        RowMajorStrg = 1;
        cblas_dgemm(layout, none, none, -1, 3, 3, 1, IN, 3, IN, 3, 0, out, 3);
        expect("cblas_dgemm 4");
        cblas_dgemm(layout, none, none, 3, 3, 3, 1, IN, 3, IN, 2, 0, out, 3);
        expect("cblas_dgemm 11");
        cblas_dgemm(layout, none, 0, 3, 3, 3, 1, IN, 3, IN, 3, 0, out, 3);
        expect("cblas_dgemm 3");
    }
    cblas_dgemm(0, none, none, 3, 3, 3, 1, IN, 3, IN, 3, 0, out, 3);
    expect("cblas_dgemm 1");
}

static void names_as_arrays(void) {
    const int length = 5, too_long = 36;
    xerbla_array_("DGESVX", &length, &TWO);
    expect("[DGESV                           ] 2");
    xerbla_array_("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", &too_long, &ONE);
    expect("[ABCDEFGHIJKLMNOPQRSTUVWXYZ012345] 1");
}

static void a_legal_call_reports_nothing(void) {
    double y[] = {0, 0};
    dgemv_("transpose", &TWO, &TWO, &UNIT, IN, &TWO, IN, &ONE, &UNIT, y, &ONE);
    expect("");
    CHECK(y[0] == 5 && y[1] == 11);
}

int main(void) {
    RUN(fortran_callers);
    RUN(cblas_callers);
    RUN(names_as_arrays);
    RUN(a_legal_call_reports_nothing);
    return finish();
}
