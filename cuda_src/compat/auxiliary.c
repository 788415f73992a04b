/* The small functions that Netlib's library has beside the routines. */
#include <math.h>
#include <string.h>

#include "compat/failures.h"
#include "compat/fortran.h"

BLASGPU_API int lsame_(const char *first, const char *second) {
    return upper_case(*first) == upper_case(*second);
}

/* For languages that cannot pass a Fortran string. The handler gets a CHARACTER*32. */
BLASGPU_API void xerbla_array_(const char *routine, const int *length, const int *position) {
    char padded[32];
    memset(padded, ' ', sizeof padded);
    for (int i = 0; i < *length && i < (int)sizeof padded; i++) padded[i] = routine[i];
    xerbla_(padded, position, sizeof padded);
}

static float cabs1f(const float *z) { return fabsf(z[0]) + fabsf(z[1]); }
static double cabs1(const double *z) { return fabs(z[0]) + fabs(z[1]); }

BLASGPU_API float scabs1_(const void *z) { return cabs1f(z); }
BLASGPU_API double dcabs1_(const void *z) { return cabs1(z); }
BLASGPU_API void scabs1sub_(const void *z, float *result) { *result = cabs1f(z); }
BLASGPU_API void dcabs1sub_(const void *z, double *result) { *result = cabs1(z); }
BLASGPU_API float cblas_scabs1(const void *z) { return cabs1f(z); }
BLASGPU_API double cblas_dcabs1(const void *z) { return cabs1(z); }
