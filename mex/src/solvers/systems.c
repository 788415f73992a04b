#include "solvers/systems.h"

#include "array/triangles.h"
#include "runtime/transfer.h"
#include "solvers/condition.h"

device_array split_columns(const mex_call *call, device_array complex_matrix) {
    device_array parts = copy_as(call, transposed(complex_matrix), complex_matrix.type);
    parts.type.is_complex = 0;
    parts.extents[0] *= 2;
    parts.column_step *= 2;
    return transposed(parts);
}

device_array join_columns(const mex_call *call, device_array real_matrix) {
    device_array pairs = copy_as(call, transposed(real_matrix), real_matrix.type);
    pairs.type.is_complex = 1;
    pairs.extents[0] /= 2;
    pairs.column_step /= 2;
    return transposed(pairs);
}

typedef struct systems {
    const mex_call *call;
    device_array a, b;
    size_t count;
    shape page; /* of a */
    element_type type;
    int warns;
    factored square;              /* a, or else the R of its QR */
    device_array reflectors, tau; /* of that QR, which is of a' if a is wide */
} systems;

static int is_square(const systems *s) { return s->page.rows == s->page.columns; }

static void factor_by_qr(systems *s) {
    const int is_tall = s->page.rows > s->page.columns;
    const shape tall = is_tall ? s->page : (shape){s->page.columns, s->page.rows};
    const shape all = {tall.rows, tall.columns * s->count};
    device_array pages = page_of(s->a, 0, s->count);
    pages.rank = s->count > 1 ? 3 : 2;
    pages.extents[2] = (mwSize)s->count;
    pages = copy_as(s->call, is_tall ? pages : conjugated(transposed(pages)), s->type);
    s->reflectors = part_of(pages, 0, 0, all);
    s->tau = qr_factor(s->call, s->reflectors, s->count);

    const shape tops = {tall.columns, all.columns};
    const device_array r = copy_as(s->call, part_of(s->reflectors, 0, 0, tops), s->type);
    for (size_t i = 0; i < s->count; ++i)
        keep_triangle(s->call, page_of(r, i, s->count), STRUCTURE_UPPER, 0);
    r.block->known.structure = STRUCTURE_UPPER;
    s->square = factor_square(s->call, r, s->count, s->type);
}

/* A tall system gets the least residual, and a wide one the shortest solution. */
static device_array solve_factored(const systems *s) {
    const mex_call *call = s->call;
    if (is_square(s)) return solve_with(call, &s->square, s->b, 0);
    const shape unknowns = {s->page.columns, shape_of(s->b).columns};
    if (s->page.rows > s->page.columns) {
        const device_array c = copy_as(call, s->b, s->type);
        qr_apply(call, s->reflectors, s->tau, BLASGPU_CONJ_TRANS, c, s->count);
        return solve_with(call, &s->square, part_of(c, 0, 0, unknowns), 0);
    }
    const device_array x = create_matrix(call, unknowns, s->type);
    fill(call, x, (scalar){0, 0});
    assign(call, part_of(x, 0, 0, shape_of(s->b)), solve_with(call, &s->square, s->b, 1));
    qr_apply(call, s->reflectors, s->tau, BLASGPU_NO_TRANS, x, s->count);
    return x;
}

/* For a matrix that is not square, this is where the host might find too low a rank, with room for
 * its other rounding. MATLAB's tolerance grows with the size. */
static double rcond_limit(const systems *s) {
    if (is_square(s)) return singular_limit(s->type);
    const double epsilons = 100 + (IS_OCTAVE ? 0 : (double)s->page.rows);
    return epsilons * epsilon_of(s->type);
}

/* A triangle often serves many solves, so its block remembers the estimate. */
static const double *rconds_to_judge(const systems *s) {
    if (s->square.method != METHOD_TRIANGLE)
        return estimate_rconds(s->call, &s->square, rcond_limit(s));
    condition *found = &s->square.matrix.block->known.conditions[s->type.is_single];
    if (!found->is_known) {
        factored stored = s->square;
        stored.matrix = stored.factors = as_stored(stored.factors);
        *found = (condition){1, *estimate_rconds(s->call, &stored, rcond_limit(s))};
    }
    return &found->reciprocal;
}

static int has_zero_on_diagonal(const mex_call *call, device_array square) {
    const scalar *diagonal = fetch(call, diagonal_of(square), COMPLEX_DOUBLE);
    for (size_t i = 0; i < shape_of(square).rows; ++i)
        if (is_zero(diagonal[i])) return 1;
    return 0;
}

/* Whether the host would do something other than substitute. Octave goes on to least squares after
 * any warning but that of a triangle, and MATLAB gives a wide system a basic solution. */
static int is_for_host(const systems *s, double rcond) {
    if (!IS_OCTAVE && s->page.rows < s->page.columns) return 1;
    if (rcond > rcond_limit(s)) return 0;
    if (!is_square(s)) return 1;
    /* MATLAB too divides by a zero pivot, so it is not asked where its warning would be extra. */
    if (!IS_OCTAVE && (s->count > 1 || !s->warns)) return 0;
    if (s->square.method != METHOD_TRIANGLE) return IS_OCTAVE || rcond == 0;
    return rcond == 0 && has_zero_on_diagonal(s->call, s->square.factors);
}

static void solve_on_host(const systems *s, size_t page, device_array x) {
    const block *kept = newest_temporary();
    mxArray *inputs[] = {on_host(s->call, page_of(s->a, page, s->count)),
                         on_host(s->call, page_of(s->b, page, s->count))};
    mxArray *answer = ask_host("mldivide", 2, inputs);
    assign(s->call, page_of(x, page, s->count), result_on_device(s->call, answer));
    mxDestroyArray(inputs[0]);
    mxDestroyArray(inputs[1]);
    mxDestroyArray(answer);
    release_temporaries_after(kept);
}

static device_array solve_checked(const systems *s, const double *rconds) {
    const mex_call *call = s->call;
    if (s->warns && s->count == 1 && is_for_host(s, *rconds)) {
        const shape unknowns = {s->page.columns, shape_of(s->b).columns};
        const device_array x = create_matrix(call, unknowns, s->type);
        solve_on_host(s, 0, x); /* which warns */
        return x;
    }
    double worst = 1;
    for (size_t i = 0; i < s->count; ++i)
        if (rconds[i] < worst) worst = rconds[i];
    if (s->warns && is_square(s)) warn_if_singular(worst, s->type);

    device_array x = solve_factored(s);
    if (!is_for_host(s, worst)) return x;
    const last_warning last = silence_warnings();
    x = dense_as(call, x, s->type);
    for (size_t i = 0; i < s->count; ++i)
        if (is_for_host(s, rconds[i])) solve_on_host(s, i, x);
    restore_last_warning(last);
    return x;
}

device_array solve_systems(const mex_call *call, device_array a, device_array b, size_t count,
                           const double **rconds) {
    if (count == 1 && !a.type.is_complex && b.type.is_complex)
        return join_columns(call, solve_systems(call, a, split_columns(call, b), 1, rconds));
    systems s = {.call = call,
                 .a = a,
                 .b = b,
                 .count = count,
                 .warns = rconds == NULL,
                 .page = shape_of(page_of(a, 0, count)),
                 .type = float_type(a.type.is_single || b.type.is_single,
                                    a.type.is_complex || b.type.is_complex)};
    if (is_square(&s))
        s.square = factor_square(call, a, count, s.type);
    else
        factor_by_qr(&s);

    if (rconds != NULL) {
        *rconds = estimate_rconds(call, &s.square, 1);
        return solve_checked(&s, *rconds);
    }
    if (call->is_captured && !is_for_host(&s, 1)) return solve_factored(&s);
    return solve_checked(&s, rconds_to_judge(&s));
}
