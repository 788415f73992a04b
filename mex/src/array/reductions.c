/* Sums, products, means, tests, dot products and norms. */
#include "array/inspection.h"
#include "array/options.h"

#include <math.h>

/* Hosts have rules of their own for the size that an empty array is reduced to. */
static dimensions read_reduced_size(const mex_call *call, int count, int position, device_array x) {
    const argument dim = last_option(call, count, position);
    if (is_empty(x) && !names_several_dimensions(dim)) leave_to_host(call);
    return reduced_size(dim, dimensions_of(x));
}

static device_array totals_of(const mex_call *call, blasgpu_reduction op, device_array x,
                              const device_array *y, dimensions size, element_type type) {
    const device_array totals = create_sized(call, size, type);
    reduce_into(call, op, x, y, totals);
    return totals;
}

/* ---- sum, prod and mean ---- */

static const char *const total_words[] = {"double",     "native",  "omitnan",
                                          "includenan", "default", NULL};
enum { IN_DOUBLE = 1, NATIVE = 2, OMITS_NAN = 4 };

static device_array total_of_numbers(const mex_call *call, blasgpu_reduction op, device_array x,
                                     dimensions size, element_type type) {
    const device_array is_number = create_like(call, x, LOGICAL_TYPE),
                       terms = create_like(call, x, x.type);
    map_arrays(call, BLASGPU_EQUAL, x, &x, is_number);
    view mask, given, neutral;
    view_array(&mask, is_number);
    view_array(&given, x);
    view_number(&neutral, (scalar){op == BLASGPU_PRODUCT, 0});
    select_into(call, &mask, &given, &neutral, window_of(terms));
    if (op != BLASGPU_MEAN) return totals_of(call, op, terms, NULL, size, type);

    const device_array means = totals_of(call, BLASGPU_SUM, terms, NULL, size, type);
    const device_array counts = totals_of(call, BLASGPU_COUNT, is_number, NULL, size, REAL_DOUBLE);
    map_arrays(call, BLASGPU_DIVIDE, means, &counts, means);
    return means;
}

/* Octave adds integers as doubles. MATLAB, like 'native', stops at their limits after each term. */
static void return_total(const mex_call *call, blasgpu_reduction op) {
    const argument a = array_at(call, 1, "A");
    const device_array x = in_own_type(a);
    int count = call->input_count;
    const unsigned words = take_words(call, &count, total_words);
    const int is_native = words & NATIVE || (!IS_OCTAVE && is_integer(a) && op != BLASGPU_MEAN &&
                                             !(words & IN_DOUBLE));
    if (is_native && x.type.integer) leave_to_host(call);
    const dimensions size = read_reduced_size(call, count, 2, x);
    const element_type type = float_type(is_single(a) && !(words & IN_DOUBLE), is_complex(a));
    const device_array totals = words & OMITS_NAN && !x.type.integer
                                    ? total_of_numbers(call, op, x, size, type)
                                    : totals_of(call, op, x, NULL, size, type);
    totals.block->known.has_no_negatives = has_no_negatives(x);
    return_array(call, totals);
}

static void command_sum(const mex_call *call) { return_total(call, BLASGPU_SUM); }

static void command_prod(const mex_call *call) { return_total(call, BLASGPU_PRODUCT); }

static void command_mean(const mex_call *call) { return_total(call, BLASGPU_MEAN); }

static void command_sumsq(const mex_call *call) {
    const argument a = array_at(call, 1, "A");
    const device_array x = in_own_type(a);
    const dimensions size = read_reduced_size(call, call->input_count, 2, x);
    device_array totals =
        totals_of(call, BLASGPU_SUM_OF_PRODUCTS, conjugated(x), &x, size, argument_type(a));
    if (x.type.is_complex) {
        const window real = complex_part(window_of(totals), 0);
        totals = create_sized(call, size, real.type);
        copy_window(call, window_of(totals), real);
    }
    totals.block->known.has_no_negatives = 1;
    return_array(call, totals);
}

/* For var: of X from a centre, which has the result's size. */
static void command_squared_distance(const mex_call *call) {
    const argument a = operand_at(call, 1, "X");
    const device_array centre = on_device(operand_at(call, 2, "centre"));
    const device_array totals = totals_of(call, BLASGPU_SQUARED_DISTANCE, on_device(a), &centre,
                                          dimensions_of(centre), float_type(is_single(a), 0));
    totals.block->known.has_no_negatives = 1;
    return_array(call, totals);
}

/* ---- Tests ---- */

/* any passes over NaN, whose modulus is not above 0. */
static void command_any(const mex_call *call) {
    device_array x = in_own_type(array_at(call, 1, "A"));
    const dimensions size = read_reduced_size(call, call->input_count, 2, x);
    if (!x.type.integer) {
        const device_array moduli = create_like(call, x, float_type(x.type.is_single, 0));
        map_arrays(call, BLASGPU_ABSOLUTE, x, NULL, moduli);
        x = map_with(call, moduli, BLASGPU_GREATER, 0, LOGICAL_TYPE);
    }
    return_array(call, totals_of(call, BLASGPU_COUNT, x, NULL, size, LOGICAL_TYPE));
}

static void command_all(const mex_call *call) {
    const device_array x = in_own_type(array_at(call, 1, "A"));
    const dimensions size = read_reduced_size(call, call->input_count, 2, x);
    return_array(call, totals_of(call, BLASGPU_ALL, x, NULL, size, LOGICAL_TYPE));
}

/* Like a size, it serves mostly on the host. */
static void command_nnz(const mex_call *call) {
    call->outputs[0] =
        mxCreateDoubleScalar((double)count_nonzeros(call, in_own_type(array_at(call, 1, "A"))));
}

/* ---- dot and norm ---- */

static void command_dot(const mex_call *call) {
    const argument a = operand_at(call, 1, "x"), b = operand_at(call, 2, "y");
    device_array x = conjugated(on_device(a)), y = on_device(b);
    if (call->input_count == 2 && is_vector(x) && is_vector(y)) {
        x = as_column(call, x);
        y = as_column(call, y);
    }
    if (!has_same_size(x, y))
        fail_argument(b, ID_SHAPE, "must be %s to fit x, but it is %s", size_of(a), size_of(b));
    const dimensions size = read_reduced_size(call, call->input_count, 3, x);
    return_array(call, totals_of(call, BLASGPU_SUM_OF_PRODUCTS, x, &y, size, common_type(a, b)));
}

static double read_order_of_norm(argument kind) {
    if (kind.value == NULL) return 2;
    if (is_word(kind, "inf") || is_word(kind, "Inf")) return INFINITY;
    require_real(kind);
    return read_scalar(kind).real;
}

static device_array norm_of(const mex_call *call, device_array x, argument kind) {
    const element_type type = float_type(x.type.is_single, 0);
    const shape one = {1, 1}, size = shape_of(x);
    const int is_frobenius = is_word(kind, "fro");
    const double p = is_frobenius ? 2 : read_order_of_norm(kind);
    if (p == 2 && (is_frobenius || is_vector(x) || is_empty(x)))
        return reduce(call, BLASGPU_NORM_2, x, NULL, one, type);
    if (is_empty(x)) leave_to_host(call);
    if (p == -INFINITY && is_vector(x)) {
        const device_array moduli = create_like(call, x, type);
        map_arrays(call, BLASGPU_ABSOLUTE, x, NULL, moduli);
        return reduce(call, BLASGPU_SMALLEST, moduli, NULL, one, type);
    }
    if (p != 1 && p != INFINITY) leave_to_host(call);
    if (is_vector(x))
        return reduce(call, p == 1 ? BLASGPU_NORM_1 : BLASGPU_NORM_INF, x, NULL, one, type);
    const shape line = p == 1 ? (shape){1, size.columns} : (shape){size.rows, 1};
    const device_array sums = reduce(call, BLASGPU_NORM_1, x, NULL, line, type);
    return reduce(call, IS_OCTAVE ? BLASGPU_LARGEST_NUMBER : BLASGPU_LARGEST, sums, NULL, one,
                  type);
}

static void command_norm(const mex_call *call) {
    const argument x = operand_at(call, 1, "x");
    read_matrix(x);
    if (is_logical(x)) leave_to_host(call);
    const device_array size = norm_of(call, on_device(x), argument_at(call, 2, "p"));
    size.block->known.has_no_negatives = 1;
    return_array(call, size);
}

PRIVATE const command reduction_commands[] = {
    {"sum", command_sum, 1, 4, 1, AS_ON_THE_HOST},
    {"prod", command_prod, 1, 4, 1, AS_ON_THE_HOST},
    {"mean", command_mean, 1, 4, 1, AS_ON_THE_HOST},
    {"sumsq", command_sumsq, 1, 2, 1, AS_ON_THE_HOST},
    {"squared distance", command_squared_distance, 2, 2, 1, "X, centre"},
    {"any", command_any, 1, 2, 1, AS_ON_THE_HOST},
    {"all", command_all, 1, 2, 1, AS_ON_THE_HOST},
    {"nnz", command_nnz, 1, 1, 1, AS_ON_THE_HOST},
    {"dot", command_dot, 2, 3, 1, AS_ON_THE_HOST},
    {"norm", command_norm, 1, 2, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
