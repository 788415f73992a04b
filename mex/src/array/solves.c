/* A \ B and A / B of blasgpu.array, and triu and tril, which make matrices for them. */
#include "array/arithmetic.h"
#include "array/condition.h"
#include "array/triangles.h"

/* The matrix that the block holds, read column by column. */
static device_array as_stored(device_array square) {
    square.is_conjugated = 0;
    return is_dense(square) ? square : transposed(square);
}

/* As in MATLAB, the values decide. They never change, so they are looked at only once. */
static blasgpu_uplo stored_triangle(argument arg, device_array square) {
    block *memory = square.block;
    if (memory->structure == STRUCTURE_UNKNOWN) {
        if (arg.call->is_captured)
            fail_argument(arg, ID_CAPTURE,
                          "is not known to be triangular, and a captured function cannot wait to "
                          "look; pass it through triu or tril");
        char *values = mxMalloc(count_of(shape_of(square)) * element_size(square.type));
        download(arg.call, values, as_stored(square));
        memory->structure = structure_of(values, shape_of(square).rows, square.type);
        mxFree(values);
    }
    if (memory->structure == STRUCTURE_GENERAL)
        fail_argument(arg, ID_NOT_SUPPORTED,
                      "must be triangular, but it has nonzeros on both sides of its diagonal; "
                      "factor it on the host, or pass it through triu or tril");
    return memory->structure == STRUCTURE_UPPER ? BLASGPU_UPPER : BLASGPU_LOWER;
}

#if defined(HAVE_OCTAVE)
static const char singular_id[] = "Octave:singular-matrix";
static const char singular_text[] = "matrix singular to machine precision";
static const char nearly_singular_id[] = "Octave:nearly-singular-matrix";
static const char nearly_singular_text[] = "matrix singular to machine precision, rcond = %g";
static const double epsilons_to_warn = 0.5;
#else
static const char singular_id[] = "MATLAB:singularMatrix";
static const char singular_text[] = "Matrix is singular to working precision.";
static const char nearly_singular_id[] = "MATLAB:nearlySingularMatrix";
static const char nearly_singular_text[] =
    "Matrix is close to singular or badly scaled. Results may be inaccurate. RCOND = %e.";
static const double epsilons_to_warn = 1;
#endif

/* With the host's own warnings, so that a script's settings for those apply. */
static void warn_if_singular(double rcond, float_type type) {
    if (rcond > epsilons_to_warn * epsilon_of(type)) return;
    mxArray *inputs[] = {mxCreateString(rcond == 0 ? singular_id : nearly_singular_id),
                         mxCreateString(rcond == 0 ? singular_text : nearly_singular_text),
                         mxCreateDoubleScalar(rcond)};
    mexCallMATLAB(0, NULL, rcond == 0 ? 2 : 3, inputs, "warning");
}

/* Substitution would divide by zero. The host warns, and Octave goes on to least squares. */
static device_array solve_on_host(const mex_call *call, device_array matrix, device_array b,
                                  float_type type) {
    mxArray *inputs[] = {on_host(call, matrix), on_host(call, b)}, *x = NULL;
    mexCallMATLAB(1, &x, 2, inputs, "mldivide");
    return dense_as(call, on_device((argument){.call = call, .name = "X", .value = x}), type);
}

/* `matrix` is the divisor, or its transpose. */
static device_array solve(argument divisor, device_array matrix, device_array b, float_type type) {
    const mex_call *call = divisor.call;
    if (count_of(shape_of(b)) == 0) return create_like(call, b, type);
    const blasgpu_uplo uplo = stored_triangle(divisor, matrix);
    condition *found = &matrix.block->conditions[type.is_single];
    if (!is_same_type(matrix.type, type))
        matrix = is_dense(matrix) ? copy_as(call, matrix, type)
                                  : transposed(copy_as(call, transposed(matrix), type));
    if (!call->is_captured) {
        if (!found->is_known) *found = estimate_condition(call, as_stored(matrix), uplo);
        if (found->has_zero_on_diagonal) return solve_on_host(call, matrix, b, type);
        warn_if_singular(found->reciprocal, type);
    }
    return substitute(call, matrix, uplo, b);
}

static device_array divide(argument dividend, argument divisor, blasgpu_side side) {
    if (is_scalar(divisor)) return combine(BLASGPU_DIVIDE, dividend, divisor);
    const shape square = read_matrix(divisor), given = read_matrix(dividend);
    const int is_left = side == BLASGPU_LEFT;
    if (square.rows != square.columns)
        fail_argument(divisor, ID_SHAPE, "must be square and triangular, but it is %s",
                      size_of(divisor));
    if ((is_left ? given.rows : given.columns) != square.rows)
        fail_argument(dividend, ID_SHAPE, "must have %zu %s to fit %s, but it is %s", square.rows,
                      is_left ? "rows" : "columns", divisor.name, size_of(dividend));

    const float_type type = common_type(dividend, divisor);
    const device_array a = on_device(divisor), b = on_device(dividend);
    if (is_left) return solve(divisor, a, b, type);
    return transposed(solve(divisor, transposed(a), transposed(b), type));
}

static void command_mldivide(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, 2, "B");
    return_array(call, divide(b, a, BLASGPU_LEFT));
}

static void command_mrdivide(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, 2, "B");
    return_array(call, divide(a, b, BLASGPU_RIGHT));
}

static void return_triangle(const mex_call *call, structure side) {
    const argument a = operand_at(call, 1, "A"), k = argument_at(call, 2, "k");
    read_matrix(a);
    const int64_t diagonal = k.value == NULL ? 0 : read_integer(k);
    return_array(call, copy_triangle(call, on_device(a), side, diagonal));
}

static void command_triu(const mex_call *call) { return_triangle(call, STRUCTURE_UPPER); }

static void command_tril(const mex_call *call) { return_triangle(call, STRUCTURE_LOWER); }

PRIVATE const command solve_commands[] = {
    {"mldivide", command_mldivide, 2, 2, 1, "A, B"},
    {"mrdivide", command_mrdivide, 2, 2, 1, "A, B"},
    {"triu", command_triu, 1, 2, 1, "A, [k]"},
    {"tril", command_tril, 1, 2, 1, "A, [k]"},
    {.name = NULL},
};
