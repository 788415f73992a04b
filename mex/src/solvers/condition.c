#include "solvers/condition.h"

enum { MOST_ROUNDS = 5 };

/* An estimate this far from the limit is not refined. That of the first round may be far out. */
static const double first_margin = 1000, later_margin = 10;

static element_type real_kind(element_type type) {
    return (element_type){.is_single = type.is_single};
}

/* A row, with one for each matrix. */
static device_array one_norms(const mex_call *call, device_array pages, size_t count,
                              element_type type) {
    const shape all = shape_of(pages);
    const device_array sums = reduce(call, BLASGPU_NORM_1, part_of(pages, 0, 0, all), NULL,
                                     (shape){1, all.columns}, real_kind(type));
    return reduce(call, BLASGPU_NORM_INF, reshaped(call, sums, (shape){all.rows, count}), NULL,
                  (shape){1, count}, sums.type);
}

static double reciprocal(double condition_number) {
    return condition_number > 0 ? 1 / condition_number : 0;
}

/* A matrix's structure could cancel values that have a pattern. */
static device_array scattered_column(const mex_call *call, size_t length) {
    double *values = mxMalloc(length * sizeof *values);
    uint32_t state = 1;
    for (size_t i = 0; i < length; ++i) {
        state = state * 1664525 + 1013904223;
        values[i] = state * 0x1p-31 - 1;
    }
    const device_array column = create_matrix(call, (shape){length, 1}, REAL_DOUBLE);
    overwrite(call, column, values);
    return column;
}

/* Makes each modulus 1, but leaves zeros. `sizes` is scratch. */
static void find_directions(const mex_call *call, device_array x, device_array sizes,
                            device_array to) {
    map_arrays(call, BLASGPU_ABSOLUTE, x, NULL, sizes);
    update(call, sizes, BLASGPU_MAXIMUM, x.type.is_single ? FLT_MIN : DBL_MIN);
    map_arrays(call, BLASGPU_DIVIDE, x, &sizes, to);
}

/* Leaves 1 where a column has its largest value, and 0 wherever it is clearly less. */
static void mark_largest(const mex_call *call, device_array sizes, device_array largest) {
    map_arrays(call, BLASGPU_SUBTRACT, sizes, &largest, sizes);
    map_arrays(call, BLASGPU_DIVIDE, sizes, &largest, sizes);
    update(call, sizes, BLASGPU_MULTIPLY, 1e20);
    map_arrays(call, BLASGPU_EXP, sizes, NULL, sizes);
}

/* Hager's method. The inverse's 1-norm is that of its heaviest column. If s holds the directions of
 * A \ x, each element of A' \ s is a lower bound for one column, and the largest says which to take
 * as the next x. The arrays have a column for each matrix. A zero pivot shows as Inf or NaN. */
const double *estimate_rconds(const mex_call *given, const factored *a, double limit) {
    /* Factors in host memory are not worth sending to a GPU for one vector. */
    mex_call in_place = *given, *call = &in_place;
    in_place.solver_context = given->context;
    const block *kept = newest_temporary();
    const element_type type = a->factors.type;
    const shape all = {shape_of(a->matrix).rows, a->count}, row = {1, a->count};

    /* Right-hand sides of this size keep every step in range, however a matrix is scaled. */
    const device_array roots = one_norms(call, a->matrix, a->count, type);
    map_arrays(call, BLASGPU_SQUARE_ROOT, roots, NULL, roots);
    const device_array sizes = create_matrix(call, all, roots.type);
    const device_array bounds = create_matrix(call, row, REAL_DOUBLE);
    const device_array x = create_matrix(call, all, type);
    map_arrays(call, BLASGPU_MULTIPLY, scattered_column(call, all.rows), &roots, x);

    double *rconds = mxMalloc(a->count * sizeof *rconds);
    double *found = mxMalloc(a->count * sizeof *found);
    for (int round = 0; round < MOST_ROUNDS; ++round) {
        const block *before_round = newest_temporary();
        find_directions(call, solve_with(call, a, x, 0), sizes, x);
        map_arrays(call, BLASGPU_MULTIPLY, x, &roots, x);
        map_arrays(call, BLASGPU_ABSOLUTE, solve_with(call, a, x, 1), NULL, sizes);
        const device_array largest = reduce(call, BLASGPU_NORM_INF, sizes, NULL, row, sizes.type);
        map_arrays(call, BLASGPU_MULTIPLY, largest, &roots, bounds);
        download(call, found, bounds);

        const double near = limit * (round == 0 ? first_margin : later_margin);
        int is_settled = 1;
        for (size_t i = 0; i < a->count; ++i) {
            const double rcond = reciprocal(found[i]);
            if (round > 0 && rcond >= 0.99 * rconds[i]) continue;
            rconds[i] = rcond;
            is_settled &= rcond == 0 || rcond > near;
        }
        if (is_settled) break;
        mark_largest(call, sizes, largest);
        map_arrays(call, BLASGPU_MULTIPLY, sizes, &roots, x);
        release_temporaries_after(before_round);
    }
    release_temporaries_after(kept);
    return rconds;
}

double rcond_from_inverse(const mex_call *call, device_array matrix, device_array inverse) {
    const device_array product = one_norms(call, matrix, 1, matrix.type);
    const device_array other = one_norms(call, inverse, 1, inverse.type);
    map_arrays(call, BLASGPU_MULTIPLY, product, &other, product);
    return reciprocal(*(const double *)fetch(call, product, REAL_DOUBLE));
}

mxArray *rconds_for_user(const mex_call *call, const double *rconds, size_t rank,
                         const mwSize *extents, element_type type) {
    const result made = create_result(call, rank, extents, real_kind(type));
    if (!mxIsEmpty(made.array))
        convert(made.data, made.type, rconds, REAL_DOUBLE, mxGetNumberOfElements(made.array));
    return finish_result(made);
}

#if defined(HAVE_OCTAVE)
static const char singular_id[] = "Octave:singular-matrix";
static const char singular_text[] = "matrix singular to machine precision";
static const char nearly_singular_id[] = "Octave:nearly-singular-matrix";
static const char nearly_singular_text[] = "matrix singular to machine precision, rcond = %g";
#else
static const char singular_id[] = "MATLAB:singularMatrix";
static const char singular_text[] = "Matrix is singular to working precision.";
static const char nearly_singular_id[] = "MATLAB:nearlySingularMatrix";
static const char nearly_singular_text[] =
    "Matrix is close to singular or badly scaled. Results may be inaccurate. RCOND = %e.";
#endif

void warn_if_singular(double rcond, element_type type) {
    if (rcond > singular_limit(type)) return;
    mxArray *inputs[] = {mxCreateString(rcond == 0 ? singular_id : nearly_singular_id),
                         mxCreateString(rcond == 0 ? singular_text : nearly_singular_text),
                         mxCreateDoubleScalar(rcond)};
    mexCallMATLAB(0, NULL, rcond == 0 ? 2 : 3, inputs, "warning");
}

last_warning silence_warnings(void) {
    last_warning last = {{NULL, NULL}};
    if (!IS_OCTAVE) return last;
    const char *ids[] = {singular_id, nearly_singular_id};
    for (int i = 0; i < 2; ++i) {
        mxArray *inputs[] = {mxCreateString("off"), mxCreateString(ids[i]),
                             mxCreateString("local")};
        mexCallMATLAB(0, NULL, 3, inputs, "warning");
    }
    mexCallMATLAB(2, last.text_and_id, 0, NULL, "lastwarn");
    return last;
}

void restore_last_warning(last_warning last) {
    if (IS_OCTAVE) mexCallMATLAB(0, NULL, 2, last.text_and_id, "lastwarn");
}
