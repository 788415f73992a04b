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

int serve_special_matrix(blasgpu_operator op, argument special, argument other) {
    const mex_call *call = special.call;
    if (other.device == NULL || is_integer(other)) return 0;
    const int is_diagonal = is_stored_as(special, "diagonal");
    if (!is_diagonal && !is_stored_as(special, "permutation")) return 0;
    const size_t order = extent_of(special, 0);
    if (extent_of(special, 1) != order) {
        if (call->to_host != NULL) leave_to_host(call);
        return 0;
    }

    if (is_scalar(other)) {
        if (!is_diagonal || op != BLASGPU_MULTIPLY) return 0;
        return_array(call, diagonal_matrix(call, by_diagonal(op, special, other, 0), 0));
        return 1;
    }
    const size_t dimension = special.position < other.position ? 0 : 1;
    if (rank_of(other) > 2 || extent_of(other, dimension) != order) return 0;
    return_array(call, (is_diagonal ? by_diagonal : by_permutation)(op, special, other, dimension));
    return 1;
}
