/* blasgpu_gemm_ex: storage types, a separate output, defaults, and scalars by pointer. */
#include "gemm.h"

#include <math.h>
#include <string.h>

static problem small, tuned;

static blasgpu_type type_from_bit(int bits, int bit) {
    return bits >> bit & 1 ? BLASGPU_TYPE_F64 : BLASGPU_TYPE_F32;
}

static call typed(call how, int types) {
    how.a.type = type_from_bit(types, 0);
    how.b.type = type_from_bit(types, 1);
    how.c.type = type_from_bit(types, 2);
    return how;
}

/* Gives `desc` an output of its own, full of NaN. */
static operand attach_d(blasgpu_gemm_desc *desc, place where, blasgpu_type type) {
    storage how = {.place = where, .type = type, .padding = 7, .before = 129, .after = 128};
    matrix start = constant_matrix(desc->m, desc->n, NAN);
    operand d = make_operand(start, desc->layout == BLASGPU_ROW_MAJOR, how, OUTPUT);
    free_matrix(start);
    desc->d = d.data;
    desc->ldd = d.ld;
    desc->d_type = type;
    return d;
}

static void check_in_place(const gemm *g, blasgpu_gemm_desc desc, const char *kernel) {
    if (!CHECK_OK(blasgpu_gemm_ex(NULL, &desc))) return;
    check_output(NULL, g, &g->c);
    CHECK_KERNEL(NULL, kernel);
}

static void check_separate(const gemm *g, blasgpu_gemm_desc desc, place where, blasgpu_type type,
                           const char *kernel) {
    operand d = attach_d(&desc, where, type);
    if (CHECK_OK(blasgpu_gemm_ex(NULL, &desc))) {
        check_output(NULL, g, &d);
        CHECK(is_unchanged(NULL, &g->c));
        CHECK_KERNEL(NULL, kernel);
    }
    free_operand(d);
}

static void small_with_every_type_and_placement(void) {
    for (int types = 0; types < 8; types++)
        for (int placement = 0; placement < PLACEMENTS; placement++) {
            call how = oriented(padded_call(HOST), (types + 3 * placement) % ORIENTATIONS);
            gemm g = make_gemm(&small, placed(typed(how, types), placement));
            for (place where = HOST; where <= DEVICE; where++) {
                check_separate(&g, gemm_desc(&g), where, BLASGPU_TYPE_F32, plain_kernel());
                check_separate(&g, gemm_desc(&g), where, BLASGPU_TYPE_F64, plain_kernel());
            }
            check_in_place(&g, gemm_desc(&g), plain_kernel());
            free_gemm(g);
        }
}

static void tuned_with_every_type(void) {
    for (int types = 0; types < 8; types++) {
        place where = types % 3 ? DEVICE : HOST;
        gemm g = make_gemm(&tuned, typed(oriented(padded_call(where), types), types));
        check_separate(&g, gemm_desc(&g), where, BLASGPU_TYPE_F32, tuned_kernel());
        check_separate(&g, gemm_desc(&g), where, BLASGPU_TYPE_F64, tuned_kernel());
        check_in_place(&g, gemm_desc(&g), tuned_kernel());
        free_gemm(g);
    }
}

/* These lines are longer than the chunks in which host doubles cross the link. */
static void doubles_in_very_long_lines(void) {
    problem p = random_problem((shape){(1 << 20) + 77, 2, 2}, 5);
    for (int orientation = 0; orientation < REAL_ORIENTATIONS; orientation += 4) {
        gemm g = make_gemm(&p, typed(oriented(padded_call(HOST), orientation), 7));
        check_in_place(&g, gemm_desc(&g), plain_kernel());
        free_gemm(g);
    }
    free_problem(p);
}

static void no_product_still_fills_d(void) {
    for (int variant = 0; variant < 4; variant++)
        for (int beta = 0; beta <= 2; beta++) {
            place where = variant & 1 ? DEVICE : HOST;
            call how = padded_call(where);
            how.c.type = type_from_bit(variant, 1);
            how.alpha = 0;
            how.beta = (float)beta;
            gemm g = make_gemm(&small, how);
            check_separate(&g, gemm_desc(&g), where, BLASGPU_TYPE_F32, scale_kernel());
            check_separate(&g, gemm_desc(&g), where, BLASGPU_TYPE_F64, scale_kernel());
            free_gemm(g);
        }
}

/* With 1 x 1 operands of doubles, alpha a b + beta c must be exactly `expected`. */
static void check_doubles(double a, double b, float beta, double c, double expected) {
    const float alpha = 1;
    double d = NAN;
    blasgpu_gemm_desc desc = {.size = sizeof desc, .m = 1, .n = 1, .k = 1};
    desc.compute_type = BLASGPU_TYPE_F32;
    desc.a_type = desc.b_type = desc.c_type = desc.d_type = BLASGPU_TYPE_F64;
    desc.alpha = &alpha;
    desc.beta = &beta;
    desc.a = &a;
    desc.b = &b;
    desc.c = &c;
    desc.d = &d;
    CHECK_OK(blasgpu_gemm_ex(NULL, &desc));
    if (d != expected) FAIL("%a * %a + %g * %a is %a, not %a", a, b, beta, c, d, expected);
}

static void doubles_are_rounded_to_the_nearest_float(void) {
    static const double cases[][2] = {{0.1, 0x1.99999ap-4},
                                      {1 + 0x1p-24, 1},
                                      {1 + 0x3p-24, 1 + 0x1p-22},
                                      {-1 - 0x1.1p-24, -1 - 0x1p-23},
                                      {1e300, INFINITY},
                                      {0x1.4p-148, 0x1p-148},
                                      {1e-300, 0}};
    for (int i = 0; i < COUNT(cases); i++) {
        check_doubles(cases[i][0], 1, 0, NAN, cases[i][1]);
        check_doubles(1, cases[i][0], 0, NAN, cases[i][1]);
        check_doubles(0, 0, 1, cases[i][0], cases[i][1]);
    }
    check_doubles(1, 1, 1, 0x1p-30, 1); /* the sum is a float too */
}

static void zero_fields_mean_the_defaults(void) {
    for (place where = HOST; where <= DEVICE; where++) {
        call how = dense_call(where);
        how.alpha = 1;
        how.beta = 0;
        gemm g = make_gemm(&small, how);
        blasgpu_gemm_desc desc = {.size = sizeof desc, .m = small.m, .n = small.n, .k = small.k};
        desc.a = g.a.data;
        desc.b = g.b.data;
        desc.d = g.c.data; /* with no C at all */
        check_in_place(&g, desc, plain_kernel());
        free_gemm(g);
    }
}

static void default_leading_dimensions_follow_the_orientation(void) {
    for (int orientation = 0; orientation < REAL_ORIENTATIONS; orientation++) {
        gemm g = make_gemm(&small, oriented(dense_call(HOST), orientation));
        blasgpu_gemm_desc desc = gemm_desc(&g);
        desc.lda = desc.ldb = desc.ldc = 0;
        check_in_place(&g, desc, plain_kernel());
        free_gemm(g);
    }
}

static void without_d_its_type_and_stride_are_ignored(void) {
    gemm g = make_gemm(&small, padded_call(HOST));
    blasgpu_gemm_desc desc = gemm_desc(&g);
    desc.compute_type = BLASGPU_TYPE_DEFAULT;
    desc.d_type = BLASGPU_TYPE_F64;
    desc.ldd = -1;
    check_in_place(&g, desc, plain_kernel());
    free_gemm(g);
}

static void d_may_be_c(void) {
    for (place where = HOST; where <= DEVICE; where++) {
        gemm g = make_gemm(&small, padded_call(where));
        blasgpu_gemm_desc desc = gemm_desc(&g);
        desc.d = g.c.data;
        desc.ldd = g.c.ld;
        check_in_place(&g, desc, plain_kernel());
        free_gemm(g);
    }
}

/* `kernel` is NULL where the path is the library's choice: it need not look at a device alpha
 * before it launches a product. */
static void check_scalars(const problem *p, float alpha, float beta, const char *kernel) {
    static const place places[][3] = {/* alpha, beta, matrices */
                                      {DEVICE, DEVICE, DEVICE},
                                      {DEVICE, HOST, DEVICE},
                                      {HOST, DEVICE, DEVICE},
                                      {DEVICE, DEVICE, HOST}};
    for (int i = 0; i < COUNT(places); i++) {
        call how = oriented(padded_call(places[i][2]), 2 * i + 1);
        how.alpha = alpha;
        how.beta = beta;
        gemm g = make_gemm(p, how);
        operand stored_alpha = scalar_operand(alpha, (storage){.place = places[i][0]});
        operand stored_beta = scalar_operand(beta, (storage){.place = places[i][1]});
        blasgpu_gemm_desc desc = gemm_desc(&g);
        desc.alpha = stored_alpha.data;
        desc.beta = stored_beta.data;
        check_in_place(&g, desc, kernel ? kernel : on_gpu() ? "cuda sgemm" : "cpu sgemm");
        free_operand(stored_alpha);
        free_operand(stored_beta);
        free_gemm(g);
    }
}

/* Leaves NaN in the operands of `p`. */
static void check_scalars_by_pointer(problem *p, const char *kernel) {
    check_scalars(p, 1.5f, -0.75f, kernel);

    matrix finite_c = p->c;
    p->c = constant_matrix(p->m, p->n, NAN);
    check_scalars(p, -2, 0, kernel);

    /* With alpha = 0 the oracle drops the product, so there is no need to solve again. */
    AT(p->a, 0, 0) = NAN;
    AT(p->b, p->k - 1, p->n - 1) = INFINITY;
    check_scalars(p, 0, 0, NULL);
    free_matrix(p->c);
    p->c = finite_c;
    check_scalars(p, 0, 2, NULL);
}

static void scalars_in_host_and_device_memory(void) {
    problem p = random_problem(SMALL, 3), q = random_problem(TUNED, 4);
    check_scalars_by_pointer(&p, plain_kernel());
    check_scalars_by_pointer(&q, tuned_kernel());
    free_problem(p);
    free_problem(q);
}

/* A program built against a later header passes a longer struct. */
static void a_longer_struct_works_while_its_new_fields_are_zero(void) {
    struct {
        blasgpu_gemm_desc known;
        int64_t future[4];
    } longer;
    memset(&longer, 0, sizeof longer);
    gemm g = make_gemm(&small, padded_call(HOST));
    longer.known = gemm_desc(&g);
    longer.known.size = sizeof longer;

    longer.future[3] = 1;
    CHECK_ERROR(blasgpu_gemm_ex(NULL, &longer.known), NOT_SUPPORTED, "size");
    CHECK(is_unchanged(NULL, &g.c));

    longer.future[3] = 0;
    CHECK_OK(blasgpu_gemm_ex(NULL, &longer.known));
    check_output(NULL, &g, &g.c);
    free_gemm(g);
}

/* The struct of the first version ended before the strides. */
static void a_shorter_struct_is_not_read_beyond_its_size(void) {
    gemm g = make_gemm(&small, padded_call(HOST));
    const int64_t impossible[] = {0, 0};
    blasgpu_gemm_desc desc = gemm_desc(&g);
    desc.size = offsetof(blasgpu_gemm_desc, a_strides);
    desc.a_strides = desc.b_strides = desc.c_strides = impossible;
    check_in_place(&g, desc, plain_kernel());
    free_gemm(g);
}

int main(void) {
    small = random_problem(SMALL, 1);
    tuned = random_problem(TUNED, 2);
    RUN(small_with_every_type_and_placement);
    RUN(tuned_with_every_type);
    RUN(doubles_in_very_long_lines);
    RUN(no_product_still_fills_d);
    RUN(doubles_are_rounded_to_the_nearest_float);
    RUN(zero_fields_mean_the_defaults);
    RUN(default_leading_dimensions_follow_the_orientation);
    RUN(without_d_its_type_and_stride_are_ignored);
    RUN(d_may_be_c);
    RUN(scalars_in_host_and_device_memory);
    RUN(a_longer_struct_works_while_its_new_fields_are_zero);
    RUN(a_shorter_struct_is_not_read_beyond_its_size);
    return finish();
}
