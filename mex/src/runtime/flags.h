/* Reading the arguments that stand for CBLAS's enums. */
#ifndef BLASGPU_MEX_FLAGS_H
#define BLASGPU_MEX_FLAGS_H

#include "runtime/arguments.h"

typedef enum flag_kind {
    FLAG_TRANS,
    FLAG_TRANS_OR_CONJ,
    FLAG_SYMMETRIC_TRANS, /* of a complex symmetric product, which cannot conjugate */
    FLAG_HERMITIAN_TRANS, /* of a Hermitian product, which must */
    FLAG_SIDE,
    FLAG_UPLO,
    FLAG_DIAG
} flag_kind;

/* In MATLAB "N" is a string object, whose characters the C API cannot reach. */
PRIVATE argument with_string_as_char(argument arg);
PRIVATE int is_text(argument arg);

/* Whether the argument is text that starts `word`, in either case. */
PRIVATE int abbreviates(argument arg, const char *word);

/* Which of two words the argument abbreviates: 0 or 1. One that was left out gives 0. */
PRIVATE int read_either(argument arg, const char *first, const char *second);

/* Takes a letter in either case, or a number for a transpose, and returns the value of the enum. */
PRIVATE int read_flag(argument arg, flag_kind kind);

/* Like FLAG_TRANS, or 'none', 'transpose' or 'ctranspose', which may be cut short. */
PRIVATE blasgpu_transpose read_transpose_word(argument arg);

#endif
