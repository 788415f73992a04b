/* Sees a call through that has no BLAS of the program's own to go to. Under auto, what the core
 * fails to do goes to its CPU back end, and then to any other BLAS. Else the program ends. */
#ifndef COMPAT_ATTEMPT_H
#define COMPAT_ATTEMPT_H

#include "compat/core.h"
#include "compat/failures.h"

typedef struct {
    const char *name; /* of the function that was called */
    const Signature *signature;
    bool has_wide_integers;
    blasgpu_context *context; /* for the next call of the core: at first the default one */
    void *other;              /* another library's function, which must now get the call */
} Attempt;

/* Takes what the core returned, and says whether to call it again. `needs_output` is false if the
 * call could start over on a half-written output. */
bool must_try_again(Attempt *attempt, blasgpu_status status, bool needs_output);

/* A GPU only queues a call on device or managed memory, but the caller may read the result next. */
void wait_for_result(const Attempt *attempt);

/* The memory of a matrix, which has `runs` rows or columns. */
typedef struct {
    const void *data;
    int64_t runs, ld;
} Span;

bool spans_meet(Span first, Span second, size_t element_bytes);

#endif
