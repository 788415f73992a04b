#include "factor.h"

#include "operators.h"
#include "transfer.h"

#include <string.h>

factor make_factor(argument arg, shape stored, blasgpu_transpose transpose) {
    if (transpose == BLASGPU_NO_TRANS) return (factor){arg, transpose, stored.rows, stored.columns};
    return (factor){arg, transpose, stored.columns, stored.rows};
}

static const char *mark(factor side) {
    if (side.transpose == BLASGPU_NO_TRANS) return "";
    return side.transpose == BLASGPU_TRANS && is_complex(side.arg) ? ".'" : "'";
}

shape product_shape(factor left, factor right, const char *lead_in) {
    if (left.columns != right.rows)
        fail_argument(right.arg, ID_SHAPE,
                      "does not fit %s: %s%s%s is %zu x %zu and %s%s is %zu x %zu, but the inner "
                      "sizes must agree",
                      left.arg.name, lead_in, left.arg.name, mark(left), left.rows, left.columns,
                      right.arg.name, mark(right), right.rows, right.columns);
    return (shape){left.rows, right.columns};
}

/* Borrowing can copy a complex array, and Octave wraps each argument anew. So only the values tell,
 * and those of two different arrays nearly always differ at once. */
void borrow_factors(factor left, factor right, elements *a, elements *b) {
    *a = borrow_elements(left.arg.value);
    *b = borrow_elements(right.arg.value);
    const size_t count = mxGetNumberOfElements(left.arg.value);
    const int may_be_copies = a->data != b->data && is_complex(left.arg) && a->type == b->type &&
                              count == mxGetNumberOfElements(right.arg.value);
    if (may_be_copies && memcmp(a->data, b->data, count * a->element_size) == 0) b->data = a->data;
}

static int are_one_host_matrix(factor left, factor right) {
    if (left.arg.device != NULL || right.arg.device != NULL ||
        mxGetM(left.arg.value) != mxGetM(right.arg.value) ||
        mxGetNumberOfElements(left.arg.value) != mxGetNumberOfElements(right.arg.value))
        return 0;
    elements a, b;
    borrow_factors(left, right, &a, &b);
    const int are_one = a.data == b.data && a.type == b.type;
    release_elements(a);
    release_elements(b);
    return are_one;
}

static device_array after_op(factor side, device_array stored) {
    if (side.transpose == BLASGPU_NO_TRANS) return stored;
    return transposed(side.transpose == BLASGPU_CONJ_TRANS ? conjugated(stored) : stored);
}

void multiply_factors(const mex_call *call, blasgpu_gemm_desc problem, factor left, factor right,
                      device_array d) {
    const device_array a = on_device(left.arg);
    const device_array b = are_one_host_matrix(left, right) ? a : on_device(right.arg);
    multiply_arrays(call, problem, after_op(left, a), after_op(right, b), d);
}
