/* Between Fortran's letters and indices and the core's enums and indices. */
#ifndef COMPAT_FORTRAN_H
#define COMPAT_FORTRAN_H

#include "blasgpu.h"

/* Unlike toupper, it ignores the locale. */
static inline char upper_case(char letter) {
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

/* The enum's values follow `first` in the order of `letters`. Any other letter gives a value that
 * the core rejects, so that it finds the first illegal argument of any kind. */
static inline int to_enum(char letter, const char *letters, int first) {
    for (int i = 0; letters[i]; i++)
        if (letters[i] == upper_case(letter)) return first + i;
    return 1;
}

static inline blasgpu_layout to_layout(char c) { return to_enum(c, "RC", BLASGPU_ROW_MAJOR); }
static inline blasgpu_uplo to_uplo(char c) { return to_enum(c, "UL", BLASGPU_UPPER); }
static inline blasgpu_diag to_diag(char c) { return to_enum(c, "NU", BLASGPU_NON_UNIT); }
static inline blasgpu_side to_side(char c) { return to_enum(c, "LR", BLASGPU_LEFT); }
static inline blasgpu_transpose to_trans(char c) { return to_enum(c, "NTC", BLASGPU_NO_TRANS); }
static inline blasgpu_transpose to_trans_or_conj(char c) {
    return to_enum(c, "NTCR", BLASGPU_NO_TRANS);
}

/* Fortran counts from 1, and has 0 for a vector with no elements. */
static inline int to_fortran_index(int64_t index, int n, int increment) {
    return n < 1 || increment < 1 ? 0 : (int)index + 1;
}

#endif
