/* inv and det. */
#include "array/triangles.h"
#include "solvers/condition.h"
#include "solvers/placement.h"

#include <math.h>

static const mwSize one_by_one[] = {1, 1};

static void return_with_rcond(const mex_call *call, device_array answer, double rcond) {
    if (call->output_count == 2)
        call->outputs[1] = rconds_for_user(call, &rcond, 2, one_by_one, answer.type);
    return_placed(call, 1, &answer);
}

static device_array identity_like(const mex_call *call, device_array square) {
    const device_array identity = create_like(call, square, square.type);
    fill(call, identity, (scalar){0, 0});
    fill(call, diagonal_of(identity), (scalar){1, 0});
    return identity;
}

/* A trailing block of the inverse needs only that block of the factor. So it finds the lower
 * triangle panel by panel, and mirrors it, which also makes the inverse exactly Hermitian. */
static device_array invert_by_cholesky(const mex_call *call, device_array lower) {
    const size_t order = shape_of(lower).rows, width = (order / 8 / 128 + 1) * 128;
    const device_array half = identity_like(call, lower);
    for (size_t j = 0; j < order; j += width) {
        const size_t rest = order - j;
        cholesky_solve(call, part_of(lower, j, j, (shape){rest, rest}),
                       part_of(half, j, j, (shape){rest, least(width, rest)}));
    }
    keep_triangle(call, half, STRUCTURE_LOWER, 0);
    update(call, diagonal_of(half), BLASGPU_MULTIPLY, 0.5);
    const device_array adjoint = conjugated(transposed(half));
    map_arrays(call, BLASGPU_ADD, half, &adjoint, lower);
    return lower;
}

/* A singular matrix gives Inf or NaN, or else *info says so. */
static device_array invert(const mex_call *call, const factored *a, device_array *info) {
    if (a->method == METHOD_TRIANGLE)
        return solve_with(call, a, identity_like(call, a->factors), 0);
    if (a->method == METHOD_CHOLESKY) return invert_by_cholesky(call, a->factors);
    *info = lu_invert(call, a->factors, a->pivots);
    return a->factors;
}

/* The host warns, unless it is Octave and is asked for rcond too. */
static void return_hosts_inverse(const mex_call *call, device_array matrix) {
    mxArray *input = on_host(call, matrix), *answers[2];
    const int count = IS_OCTAVE ? results_wanted(call) : 1;
    mexCallMATLAB(count, answers, 1, &input, "inv");
    return_with_rcond(call, dense_as(call, result_on_device(call, answers[0]), matrix.type),
                      count == 2 ? mxGetScalar(answers[1]) : 0);
}

static void command_inv(const mex_call *given) {
    const argument a = operand_at(given, 1, "A");
    const size_t order = read_order(a);
    const mex_call placed = place_call(given, (shape){order, order}, 0, 1, argument_type(a));
    const mex_call *call = &placed;
    const device_array matrix = placed_operand(call, a);
    if (order == 0) {
        return_with_rcond(call, matrix, INFINITY);
        return;
    }
    const factored factors = factor_square(call, matrix, 1, matrix.type);
    device_array info = {.block = NULL};
    const device_array inverse = invert(call, &factors, &info);
    if (call->is_captured && results_wanted(call) == 1) {
        if (info.block != NULL) spoil_on_failure(call, inverse, info);
        return_placed(call, 1, &inverse);
        return;
    }
    const int has_zero_pivot = info.block != NULL && *fetch_integers(call, info) > 0;
    const double rcond = has_zero_pivot ? 0 : rcond_from_inverse(call, matrix, inverse);
    if (rcond == 0) {
        return_hosts_inverse(call, matrix);
        return;
    }
    if (results_wanted(call) == 1) warn_if_singular(rcond, matrix.type);
    return_with_rcond(call, inverse, rcond);
}

/* Takes a power of two out of a number, and adds it to *exponent. */
static scalar normalised(scalar number, long *exponent) {
    const double size = fmax(fabs(number.real), fabs(number.imaginary));
    int own = 0;
    if (isfinite(size)) frexp(size, &own);
    *exponent += own;
    return (scalar){scalbln(number.real, -own), scalbln(number.imaginary, -own)};
}

/* The exponents are kept apart, so that only a result that is out of range overflows. */
static scalar determinant(const mex_call *call, const factored *a) {
    const scalar *diagonal = fetch(call, diagonal_of(a->factors), COMPLEX_DOUBLE);
    const int64_t *pivots = fetch_integers(call, a->pivots);
    const int has_imaginary = a->factors.type.is_complex;
    scalar product = {1, 0};
    long exponent = 0;
    for (size_t i = 0; i < shape_of(a->pivots).rows; ++i) {
        const scalar x = product, y = normalised(diagonal[i], &exponent);
        const double sign = pivots[i] == (int64_t)i + 1 ? 1 : -1;
        product.real = sign * (x.real * y.real - x.imaginary * y.imaginary);
        if (has_imaginary) product.imaginary = sign * (x.real * y.imaginary + x.imaginary * y.real);
        product = normalised(product, &exponent);
    }
    /* Adding 0 turns -0 into 0. */
    return (scalar){scalbln(product.real, exponent) + 0, scalbln(product.imaginary, exponent) + 0};
}

static void command_det(const mex_call *call) {
    const argument a = operand_at(call, 1, "A");
    scalar value = {1, 0};
    double rcond = INFINITY;
    if (read_order(a) > 0) {
        const factored factors = factor_by_lu(call, on_device(a), 1, argument_type(a));
        if (call->output_count == 2) rcond = *estimate_rconds(call, &factors, 1);
        value = determinant(call, &factors);
    }
    const device_array answer = create_matrix(call, (shape){1, 1}, argument_type(a));
    fill(call, answer, value);
    return_with_rcond(call, answer, rcond);
}

PRIVATE const command inverse_commands[] = {
    {"inv", command_inv, 1, 1, 2, AS_ON_THE_HOST},
    {"inv_cu", command_inv, 1, 1, 2, "A"},
    {"det", command_det, 1, 1, 2, AS_ON_THE_HOST},
    {.name = NULL},
};
