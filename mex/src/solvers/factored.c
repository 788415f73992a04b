#include "solvers/factored.h"

#include "array/triangles.h"

device_array as_stored(device_array square) {
    square.is_conjugated = 0;
    return is_dense(square) ? square : transposed(square);
}

typedef struct prospects {
    int is_upper, is_lower, is_hermitian_with_positive_diagonal;
} prospects;

/* The first column, the first row and the diagonal rule out everything for most matrices. */
static prospects look_at_edges(const mex_call *call, device_array square) {
    const size_t order = shape_of(square).rows;
    const shape line = {order, 1};
    const device_array lines[] = {part_of(square, 0, 0, line),
                                  part_of(transposed(square), 0, 0, line), diagonal_of(square)};
    const device_array edges = create_matrix(call, (shape){order, 3}, COMPLEX_DOUBLE);
    for (size_t i = 0; i < 3; ++i) assign(call, page_of(edges, i, 3), lines[i]);
    const scalar *column = fetch(call, edges, COMPLEX_DOUBLE);
    const scalar *row = column + order, *diagonal = row + order;

    prospects may = {1, 1, 1};
    for (size_t i = 0; i < order; ++i) {
        may.is_upper &= i == 0 || is_zero(column[i]);
        may.is_lower &= i == 0 || is_zero(row[i]);
        may.is_hermitian_with_positive_diagonal &=
            column[i].real == row[i].real && column[i].imaginary == -row[i].imaginary &&
            diagonal[i].real > 0 && diagonal[i].imaginary == 0;
    }
    return may;
}

static int is_all_zero(const mex_call *call, device_array array) {
    const element_type real = {.is_single = array.type.is_single};
    const device_array largest = reduce(call, BLASGPU_NORM_INF, array, NULL, (shape){1, 1}, real);
    return *(const double *)fetch(call, largest, REAL_DOUBLE) == 0;
}

/* The values never change, so the block remembers whether it is triangular. */
static method choose_method(const mex_call *call, device_array square) {
    structure *known = &square.block->known.structure;
    if (*known == STRUCTURE_UPPER || *known == STRUCTURE_LOWER) return METHOD_TRIANGLE;
    if (call->is_captured) return METHOD_LU;

    const block *kept = newest_temporary();
    const prospects may = look_at_edges(call, square);
    if (*known == STRUCTURE_UNKNOWN && may.is_upper &&
        is_all_zero(call, copy_triangle(call, square, STRUCTURE_LOWER, -1)))
        *known = STRUCTURE_UPPER;
    release_temporaries_after(kept);
    if (*known == STRUCTURE_UNKNOWN && may.is_lower &&
        is_all_zero(call, copy_triangle(call, square, STRUCTURE_UPPER, 1)))
        *known = STRUCTURE_LOWER;
    release_temporaries_after(kept);
    if (*known == STRUCTURE_UPPER || *known == STRUCTURE_LOWER) return METHOD_TRIANGLE;

    *known = STRUCTURE_GENERAL;
    if (!may.is_hermitian_with_positive_diagonal) return METHOD_LU;
    const device_array adjoint = conjugated(transposed(square));
    const device_array difference = create_like(call, square, square.type);
    map_arrays(call, BLASGPU_SUBTRACT, square, &adjoint, difference);
    const int is_hermitian = is_all_zero(call, difference);
    release_temporaries_after(kept);
    return is_hermitian ? METHOD_CHOLESKY : METHOD_LU;
}

factored factor_by_lu(const mex_call *call, device_array matrix, size_t count, element_type type) {
    factored made = {METHOD_LU, count, matrix, .factors = copy_as(call, matrix, type)};
    made.pivots = lu_factor(call, made.factors, count);
    return made;
}

factored factor_square(const mex_call *call, device_array matrix, size_t count, element_type type) {
    const method chosen = count == 1 ? choose_method(call, as_stored(matrix)) : METHOD_LU;
    factored made = {chosen, count, matrix, .factors = matrix};
    if (chosen == METHOD_TRIANGLE) {
        made.uplo =
            matrix.block->known.structure == STRUCTURE_UPPER ? BLASGPU_UPPER : BLASGPU_LOWER;
        if (!is_same_type(matrix.type, type))
            made.factors = is_dense(matrix) ? copy_as(call, matrix, type)
                                            : transposed(copy_as(call, transposed(matrix), type));
        return made;
    }
    if (chosen == METHOD_CHOLESKY) {
        const block *kept = newest_temporary();
        made.factors = copy_as(call, matrix, type);
        const device_array info = cholesky_factor(call, made.factors, BLASGPU_LOWER);
        if (*fetch_integers(call, info) == 0) return made;
        release_temporaries_after(kept);
    }
    return factor_by_lu(call, matrix, count, type);
}

device_array solve_with(const mex_call *call, const factored *a, device_array b, int is_adjoint) {
    if (a->method == METHOD_TRIANGLE)
        return substitute(call, is_adjoint ? conjugated(transposed(a->factors)) : a->factors,
                          a->uplo, b);
    const device_array x = copy_as(call, b, a->factors.type);
    if (a->method == METHOD_CHOLESKY)
        cholesky_solve(call, a->factors, x);
    else
        lu_solve(call, a->factors, a->pivots, is_adjoint ? BLASGPU_CONJ_TRANS : BLASGPU_NO_TRANS, x,
                 a->count);
    return x;
}
