#include "array/special_matrices.h"

#include "array/arithmetic.h"
#include "array/selections.h"
#include "array/triangles.h"

static device_array by_diagonal(blasgpu_operator op, argument matrix, argument other,
                                size_t dimension) {
    argument diagonal = asked_about(matrix, "diag");
    const device_array line = with_size(matrix.call, on_device(diagonal),
                                        line_dimensions(dimension, element_count(diagonal)));
    diagonal.device = &line;
    const device_array out = combine(op, other, diagonal);
    if (op == BLASGPU_DIVIDE) map_arrays(matrix.call, BLASGPU_MASK, out, &line, out);
    return out;
}

/* The host shows the new order, by doing the same to a column of indices. */
static device_array by_permutation(blasgpu_operator op, argument matrix, argument other,
                                   size_t dimension) {
    const mex_call *call = matrix.call;
    const size_t order = extent_of(matrix, 0);
    if ((op == BLASGPU_DIVIDE) != (dimension == 1)) matrix = asked_about(matrix, "transpose");
    mxArray *inputs[] = {(mxArray *)matrix.value, count_up_to(call, (shape){order, 1})};
    matrix.value = ask_host("mtimes", 2, inputs);
    const device_array array = on_device(other);
    selection chosen;
    select_along(&chosen, array, dimension, read_subscript(matrix, order));
    return take_selection(call, array, &chosen);
}

/* Octave makes a full matrix of one that meets the other precision. */
static int stays_diagonal(argument matrix, argument other) {
    return other.device != NULL && !is_integer(other) && is_single(matrix) == is_single(other) &&
           is_stored_as(matrix, "diagonal");
}

static int is_square(argument matrix) { return extent_of(matrix, 0) == extent_of(matrix, 1); }

device_array scaled(blasgpu_operator op, argument array, argument number) {
    if (!is_square(array) || !stays_diagonal(array, number)) return combine(op, array, number);
    return diagonal_matrix(array.call, combine(op, asked_about(array, "diag"), number), 0);
}

int serve_special_matrix(blasgpu_operator op, argument special, argument other) {
    const mex_call *call = special.call;
    const int is_diagonal = stays_diagonal(special, other);
    if (!is_diagonal && (other.device == NULL || !is_stored_as(special, "permutation"))) return 0;
    if (!is_square(special) && call->to_host != NULL) leave_to_host(call);
    const size_t dimension = special.position < other.position ? 0 : 1;
    if (!is_square(special) || rank_of(other) > 2 ||
        extent_of(other, dimension) != extent_of(special, 0))
        return 0;
    return_array(call, (is_diagonal ? by_diagonal : by_permutation)(op, special, other, dimension));
    return 1;
}
