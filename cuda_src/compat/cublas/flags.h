/* cuBLAS's flags as the core's. An illegal one becomes one that the core refuses, and names. */
#ifndef FLAGS_H
#define FLAGS_H

#include <blasgpu.h>
#include <ctype.h>
#include <cublas_types.h>
#include <string.h>

static inline blasgpu_transpose trans_of(cublasOperation_t op) {
    return (unsigned)op <= CUBLAS_OP_C ? BLASGPU_NO_TRANS + op : (blasgpu_transpose)-1;
}
static inline blasgpu_uplo uplo_of(cublasFillMode_t mode) {
    return (unsigned)mode <= CUBLAS_FILL_MODE_UPPER ? BLASGPU_LOWER - mode : (blasgpu_uplo)-1;
}
static inline blasgpu_diag diag_of(cublasDiagType_t diag) {
    return (unsigned)diag <= CUBLAS_DIAG_UNIT ? BLASGPU_NON_UNIT + diag : (blasgpu_diag)-1;
}
static inline blasgpu_side side_of(cublasSideMode_t side) {
    return (unsigned)side <= CUBLAS_SIDE_RIGHT ? BLASGPU_LEFT + side : (blasgpu_side)-1;
}

/* The place of a legacy flag in `letters`, in either case, or else -1. */
static inline int flag_of(char letter, const char *letters) {
    const char *found = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;
    return found ? (int)(found - letters) : -1;
}

#endif
