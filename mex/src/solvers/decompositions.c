/* lu, chol and qr. */
#include "array/triangles.h"
#include "runtime/flags.h"
#include "solvers/lapack.h"
#include "solvers/permutations.h"
#include "solvers/placement.h"
#include "solvers/systems.h"

static device_array corner_of(device_array matrix, size_t rows, size_t columns) {
    return part_of(matrix, 0, 0, (shape){rows, columns});
}

/* Follows the two factors in `results` with the permutation, as a vector or a matrix. */
static void return_with_permutation(const mex_call *call, device_array results[3], mxArray *p,
                                    int as_vector, int by_columns) {
    const int is_on_device = !as_vector && call->arrays != NULL;
    if (is_on_device) results[2] = permutation_matrix(call, p, by_columns);
    return_placed(call, is_on_device ? 3 : 2, results);
    if (!is_on_device) call->outputs[2] = as_vector ? p : host_permutation_matrix(p, by_columns);
}

static void command_lu(const mex_call *given) {
    const argument a = operand_at(given, 1, "A");
    shape size = read_matrix(a);
    const int as_vector = read_either(argument_at(given, 2, "outputForm"), "matrix", "vector");
    if (IS_OCTAVE && count_of(size) == 0) size = (shape){0, 0};
    const mex_call placed = place_call(given, size, 0, 1, argument_type(a)), *call = &placed;
    const device_array matrix = corner_of(placed_operand(call, a), size.rows, size.columns);
    const device_array packed = copy_as(call, matrix, argument_type(a));
    const device_array pivots = lu_factor(call, packed, 1);
    if (results_wanted(call) == 1) {
        return_placed(call, 1, &packed);
        return;
    }
    const size_t inner = least(size.rows, size.columns);
    device_array results[3] = {
        copy_triangle(call, corner_of(packed, size.rows, inner), STRUCTURE_LOWER, 0),
        inner == size.rows ? packed : copy_as(call, corner_of(packed, inner, inner), packed.type)};
    keep_triangle(call, results[1], STRUCTURE_UPPER, 0);
    note_triangle(results[1], STRUCTURE_UPPER);
    fill(call, diagonal_of(results[0]), (scalar){1, 0});
    mxArray *p = permutation_from(call, pivots, size.rows);
    if (call->output_count == 3) {
        return_with_permutation(call, results, p, as_vector, 0);
        return;
    }
    results[0] = scatter_rows(call, results[0], p);
    return_placed(call, 2, results);
}

static void command_chol(const mex_call *given) {
    const argument a = operand_at(given, 1, "A");
    const size_t order = read_order(a);
    const int is_lower = read_either(argument_at(given, 2, "triangle"), "upper", "lower");
    const structure side = is_lower ? STRUCTURE_LOWER : STRUCTURE_UPPER;
    const mex_call placed = place_call(given, (shape){order, order}, 0, 1, argument_type(a));
    const mex_call *call = &placed;
    device_array factor = copy_triangle(call, placed_operand(call, a), side, 0);
    const device_array info =
        cholesky_factor(call, factor, is_lower ? BLASGPU_LOWER : BLASGPU_UPPER);

    if (call->is_captured && results_wanted(call) == 1) {
        spoil_on_failure(call, factor, info);
        return_placed(call, 1, &factor);
        return;
    }
    const size_t failed = (size_t)*fetch_integers(call, info);
    if (failed > 0 && results_wanted(call) == 1)
        fail(call, IS_OCTAVE ? ID_NOT_POSITIVE_DEFINITE : "MATLAB:posdef",
             "input matrix must be positive definite, but its leading %zu x %zu block is not",
             failed, failed);
    if (failed > 0)
        factor = copy_triangle(call, corner_of(factor, failed - 1, failed - 1), side, 0);
    if (call->output_count == 2) call->outputs[1] = mxCreateDoubleScalar((double)failed);
    return_placed(call, 1, &factor);
}

typedef struct qr_request {
    argument a, b; /* b's value is NULL unless it was given */
    shape size;
    int is_economical, as_vector;
} qr_request;

static int is_plain_zero(argument arg) {
    return arg.device == NULL && mxIsNumeric(arg.value) && is_scalar(arg) &&
           is_zero(read_scalar(arg));
}

static qr_request read_qr_request(const mex_call *call) {
    qr_request asked = {.a = operand_at(call, 1, "A")};
    asked.size = read_matrix(asked.a);
    for (int position = 2; position <= call->input_count; ++position) {
        const argument option = with_string_as_char(argument_at(call, position, "the option"));
        if (is_text(option)) {
            const int is_vector = abbreviates(option, "vector");
            if (abbreviates(option, "econ"))
                asked.is_economical = 1;
            else if (is_vector || abbreviates(option, "matrix"))
                asked.as_vector = is_vector;
            else
                fail_argument(option, ID_VALUE,
                              "must be 0, 'econ', 'vector' or 'matrix', but it is '%.40s'",
                              read_text(option));
        } else if (position == call->input_count && is_plain_zero(option)) {
            asked.is_economical = asked.as_vector = 1;
        } else if (position == 2) {
            asked.b = operand_at(call, 2, "B");
        } else {
            fail_argument(option, ID_VALUE, "must be 0, 'econ', 'vector' or 'matrix'");
        }
    }
    if (asked.b.value != NULL && read_matrix(asked.b).rows != asked.size.rows)
        fail_argument(asked.b, ID_SHAPE, "must have %zu rows to fit A, but it is %s",
                      asked.size.rows, size_of(asked.b));
    if (asked.b.value != NULL && call->output_count == 3)
        fail(call, ID_OUTPUT_COUNT, "too many outputs (3); with B, it returns 2");
    return asked;
}

/* Column pivoting has no kernel, so the host factors. */
static void return_pivoted_qr(const mex_call *call, qr_request asked) {
    /* An empty matrix can have any size, and the host's own error would name nothing. */
    const size_t longer = asked.size.rows + asked.size.columns;
    if (count_of(asked.size) == 0)
        result_bytes(call, 2, (const mwSize[]){(mwSize)longer, (mwSize)longer}, REAL_DOUBLE);
    mxArray *inputs[] = {asked.a.device != NULL ? on_host(call, *asked.a.device)
                                                : (mxArray *)asked.a.value,
                         asked.is_economical ? mxCreateDoubleScalar(0) : mxCreateString("vector")};
    if (!is_float(inputs[0])) inputs[0] = ask_host("double", 1, inputs);
    mxArray **answers = call->outputs;
    mexCallMATLAB(3, answers, 2, inputs, "qr");
    if (call->arrays == NULL) {
        if (!asked.as_vector) answers[2] = host_permutation_matrix(answers[2], 1);
        return;
    }
    device_array results[3];
    for (int i = 0; i < 2; ++i)
        results[i] = dense_as(call, result_on_device(call, answers[i]), argument_type(asked.a));
    return_with_permutation(call, results, answers[2], asked.as_vector, 1);
}

static device_array form_q(const mex_call *call, device_array packed, device_array tau,
                           size_t columns) {
    const size_t rows = shape_of(packed).rows, reflectors = shape_of(tau).rows;
    device_array q = packed;
    if (columns != shape_of(packed).columns) {
        q = create_matrix(call, (shape){rows, columns}, packed.type);
        assign(call, corner_of(q, rows, reflectors), corner_of(packed, rows, reflectors));
    }
    qr_form(call, q, tau);
    return q;
}

/* For one result, Octave leaves each reflector below R, times its tau. */
static void scale_reflectors(const mex_call *call, device_array packed, device_array tau) {
    const device_array left = corner_of(packed, shape_of(packed).rows, shape_of(tau).rows);
    const device_array below = create_like(call, left, left.type), factors = transposed(tau);
    map_arrays(call, BLASGPU_MULTIPLY, left, &factors, below);
    keep_triangle(call, below, STRUCTURE_LOWER, -1);
    keep_triangle(call, left, STRUCTURE_UPPER, 0);
    map_arrays(call, BLASGPU_ADD, left, &below, left);
}

/* The first rows of Q' * b. */
static device_array project(const mex_call *call, device_array packed, device_array tau,
                            device_array b, size_t rows) {
    if (count_of(shape_of(b)) == 0)
        return create_matrix(call, (shape){rows, shape_of(b).columns}, packed.type);
    if (b.type.is_complex && !packed.type.is_complex)
        return join_columns(call, project(call, packed, tau, split_columns(call, b), rows));
    const device_array c = copy_as(call, b, packed.type);
    qr_apply(call, packed, tau, BLASGPU_CONJ_TRANS, c, 1);
    if (rows == shape_of(c).rows) return c;
    return copy_as(call, corner_of(c, rows, shape_of(c).columns), c.type);
}

static void command_qr(const mex_call *given) {
    const qr_request asked = read_qr_request(given);
    if (given->output_count == 3) {
        return_pivoted_qr(given, asked);
        return;
    }
    const shape size = asked.size;
    const size_t inner = asked.is_economical ? least(size.rows, size.columns) : size.rows;
    const int has_b = asked.b.value != NULL, has_two = given->output_count == 2;
    const size_t columns = !has_two ? 0 : has_b ? extent_of(asked.b, 1) : inner;
    const element_type type =
        float_type(is_single(asked.a) || is_single(asked.b), is_complex(asked.a));
    const mex_call placed = place_call(given, size, (double)columns, 1, type), *call = &placed;

    const device_array packed = copy_as(call, placed_operand(call, asked.a), type);
    const device_array tau = qr_factor(call, packed, 1);
    if (IS_OCTAVE && !has_two) {
        scale_reflectors(call, packed, tau);
        return_placed(call, 1, &packed);
        return;
    }
    const device_array r =
        copy_triangle(call, corner_of(packed, inner, size.columns), STRUCTURE_UPPER, 0);
    device_array results[] = {r, r};
    if (has_two)
        results[0] = has_b ? project(call, packed, tau, placed_operand(call, asked.b), inner)
                           : form_q(call, packed, tau, inner);
    return_placed(call, results_wanted(call), results);
}

PRIVATE const command decomposition_commands[] = {
    {"lu", command_lu, 1, 2, 3, AS_ON_THE_HOST},
    {"lu_cu", command_lu, 1, 2, 3, "A, [outputForm]"},
    {"chol", command_chol, 1, 2, 2, AS_ON_THE_HOST},
    {"chol_cu", command_chol, 1, 2, 2, "A, [triangle]"},
    {"qr", command_qr, 1, 4, 3, AS_ON_THE_HOST},
    {"qr_cu", command_qr, 1, 4, 3, "A, [B], ['econ'], [outputForm]"},
    {.name = NULL},
};
