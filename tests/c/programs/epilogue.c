/* The bias and the activation of blasgpu_gemm_ex. every_kernel.c takes them to each GPU kernel. */
#include "gemm.h"

#include <math.h>

static blasgpu_type type;
static problem small;

static const char *any_path(void) { return on_gpu() ? "cuda" : "cpu"; }

static void every_kind_in_every_orientation(void) {
    for (int orientation = 0; orientation < ORIENTATIONS; orientation++)
        for (int kind = 0; kind < EPILOGUES; kind++) {
            call how = oriented(padded_call(orientation % 3 ? DEVICE : HOST), orientation);
            if ((orientation + kind) % 2) how.beta = 0;
            check_gemm(NULL, &small, with_epilogue(how, kind), standard_kernel());
        }
}

static void every_placement(void) {
    for (int placement = 0; placement < PLACEMENTS; placement++)
        for (place where = HOST; where <= PINNED; where++) {
            call how = placed(oriented(padded_call(HOST), placement), placement);
            how = with_epilogue(how, (placement + (int)where) % RELU);
            how.bias_in = (storage){.place = where, .before = 1, .skewed = true};
            how.alpha_in.place = how.beta_in.place = placement % 3 ? HOST : DEVICE;
            check_gemm(NULL, &small, how, standard_kernel());
        }
}

static void check_kinds(blasgpu_context *ctx, const problem *p, call how, const char *kernel) {
    for (int kind = 0; kind < EPILOGUES; kind++)
        check_gemm(ctx, p, with_epilogue(oriented(how, 3 * kind), kind), kernel);
}

/* A single row or column has no layout of its own. With one B for all, a batch might be taken for
 * one tall product, whose rows would then need the bias again and again. */
static void batches_and_thin_shapes(void) {
    const struct {
        shape size;
        int64_t count;
    } cases[] = {{{7, 5, 6}, 150}, {{37, 21, 13}, 3}, {{1, 70, 9}, 1},
                 {{70, 1, 9}, 2},  {{1, 1, 9}, 3},    {{9, 7, 9001}, 1}};
    for (int i = 0; i < COUNT(cases); i++)
        for (place where = HOST; where <= DEVICE; where++) {
            problem p = random_batch(type, cases[i].size, cases[i].count, 2);
            check_kinds(NULL, &p, padded_call(where), standard_kernel());
            for (int shared = 0; shared < 2 && p.count > 1; shared++) {
                (shared ? &p.a : &p.b)->pages = 1;
                (shared ? &p.b : &p.a)->pages = p.count;
                solve(&p);
                check_kinds(NULL, &p, dense_call(where), standard_kernel());
            }
            free_problem(p);
        }
}

/* Even with beta = 1, there is work to do. */
static void no_product(void) {
    problem empty = random_batch(type, (shape){SMALL.m, SMALL.n, 0}, 2, 3);
    for (int beta = 0; beta <= 2; beta++)
        for (place where = HOST; where <= DEVICE; where++) {
            call how = with_scalars(padded_call(where), 1, beta);
            check_kinds(NULL, &empty, how, any_path());
            how.alpha = 0;
            check_kinds(NULL, &small, how, any_path());
            how.alpha_in.place = how.beta_in.place = DEVICE;
            check_kinds(NULL, &small, how, any_path());
        }
    free_problem(empty);
}

static void a_separate_output_of_another_type(void) {
    const blasgpu_type wide = is_complex(type) ? BLASGPU_TYPE_COMPLEX_F64 : BLASGPU_TYPE_F64;
    const blasgpu_type narrow = is_complex(type) ? BLASGPU_TYPE_COMPLEX_F32 : BLASGPU_TYPE_F16;
    for (int variant = 0; variant < 16; variant++) {
        call how = oriented(padded_call(variant & 1 ? DEVICE : HOST), variant);
        if (variant % 3) how = stored_as(how, wide);
        gemm g = make_gemm(&small, with_epilogue(how, variant % EPILOGUES));
        const storage d = {.place = variant & 2 ? DEVICE : HOST,
                           .type = variant & 4 ? wide : narrow,
                           .padding = 3};
        check_into(NULL, &g, d, standard_kernel());
        free_gemm(g);
    }
}

/* The bias is the first or the last line of C, which the result overwrites. */
static void check_bias_within_output(blasgpu_context *ctx, const problem *p, call how) {
    for (int by_rows = 0; by_rows <= 1; by_rows++) {
        how = with_epilogue(oriented(how, 4 * by_rows), by_rows ? COLUMN_BIAS_AND_RELU : ROW_BIAS);
        gemm g = make_gemm(p, how);
        const matrix bias = g.epilogue.bias;
        const int64_t row = by_rows ? p->m - 1 : 0;
        for (int64_t i = 0; i < bias.rows; i++)
            for (int64_t j = 0; j < bias.cols; j++) AT(bias, i, j) = AT(p->c, row + i, j);
        blasgpu_gemm_desc desc = gemm_desc(&g);
        desc.bias = cell_address(&g.c, row, 0);
        if (CHECK_OK(blasgpu_gemm_ex(ctx, &desc))) check_output(ctx, &g, &g.c);
        free_gemm(g);
    }
}

static void a_bias_within_the_output(void) {
    problem p = random_batch(type, (shape){701, 650, 19}, 1, 4);
    blasgpu_context *limited = context_with("memory_limit", "2M");
    for (place where = HOST; where <= DEVICE; where++) {
        check_bias_within_output(NULL, &p, padded_call(where));
        check_bias_within_output(NULL, &small, with_scalars(padded_call(where), 0, 1));
    }
    check_bias_within_output(limited, &p, padded_call(HOST));
    check_bias_within_output(limited, &p, placed(padded_call(HOST), 4));
    CHECK_OK(blasgpu_context_destroy(limited));
    free_problem(p);
}

static void inf_and_nan_pass_through_relu(void) {
    problem p = random_batch(type, SMALL, 1, 5);
    AT(p.a, 3, 2) = NAN;
    AT(p.b, 5, 7) = INFINITY;
    AT(p.c, 9, 9) = NAN;
    solve(&p);
    for (place where = HOST; where <= DEVICE; where++)
        check_kinds(NULL, &p, padded_call(where), standard_kernel());
    free_problem(p);
}

/* 2048 + 1 is no half, so rounding before the bias would leave 0. */
static void the_bias_comes_before_the_rounding(void) {
    problem p = make_problem(type, constant_matrix(3, 2, 1), constant_matrix(2, 4, 1),
                             constant_matrix(3, 4, 0));
    for (int j = 0; j < p.n; j++) AT(p.b, 0, j) = 2048;
    fill_matrix(p.product, 1);
    const float bias[] = {-2048, -2048, -2048, -2048};
    for (place where = HOST; where <= DEVICE; where++) {
        gemm g = make_gemm(&p, with_scalars(dense_call(where), 1, 0));
        blasgpu_gemm_desc desc = gemm_desc(&g);
        desc.bias = bias;
        CHECK_OK(blasgpu_gemm_ex(NULL, &desc));
        check_holds(NULL, &g.c, p.product);
        free_gemm(g);
    }
    free_problem(p);
}

/* On the host, these are cut into tiles, each of which needs its own part of the bias. */
static void large_products(void) {
    problem p = random_batch(type, TUNED, 1, 6);
    const int turn = (int)type;
    check_gemm(NULL, &p, with_epilogue(oriented(padded_call(HOST), 4), turn % 2), tuned_kernel());
    if (on_gpu()) {
        check_gemm(NULL, &p, with_epilogue(padded_call(DEVICE), 1 - turn % 2), tuned_kernel());
        blasgpu_context *portable = context_with("kernels", "portable");
        check_gemm(portable, &p, with_epilogue(dense_call(DEVICE), turn % 2), plain_kernel());
        CHECK_OK(blasgpu_context_destroy(portable));
    }
    free_problem(p);
}

/* The epilogue must wait for the last slab of k. The first limit keeps float sums in double. */
static void streamed_products(void) {
    const char *const limits[] = {is_complex(type) ? "2M" : "1M", "4M"};
    problem p = random_batch(type, (shape){301, 299, 4001}, 1, 7);
    for (int i = 0; i < 4; i++) {
        blasgpu_context *ctx = context_with("memory_limit", limits[i % 2]);
        const int placement = i == 2 ? 4 : 0;
        call how = i == 3 ? padded_call(PINNED) : placed(padded_call(HOST), placement);
        how = with_epilogue(oriented(how, 2 * i), i == 1 || i == 2);
        check_gemm(ctx, &p, how, standard_kernel());
        CHECK(has_words(blasgpu_last_kernel(ctx), "(streamed)"));
        CHECK_OK(blasgpu_context_destroy(ctx));
    }
    free_problem(p);
}

/* One line is gathered, and the results of another prove too small. A large
 * bias must neither hide that, nor be added twice. */
static void tiles_that_fall_back(void) {
    problem p = random_batch(type, TUNED, 1, 8);
    AT(p.a, p.m - 1, 0) = 0x1.8p60;
    for (int64_t j = 0; j < p.n; j++) AT(p.b, 0, j) = 0;
    for (int64_t l = 1; l < p.k; l++) AT(p.b, l, 200) = l == 3;
    solve(&p);
    for (int kind = COLUMN_BIAS_AND_RELU; kind <= ROW_BIAS_AND_RELU; kind++) {
        check_gemm(NULL, &p, with_epilogue(padded_call(DEVICE), kind), SPLIT_KERNEL);
        CHECK(last_fallback(NULL) > 0 && last_fallback(NULL) < 1);
    }
    free_problem(p);
}

static void illegal_epilogues(void) {
    gemm g = make_gemm(&small, with_epilogue(padded_call(DEVICE), COLUMN_BIAS));
    blasgpu_gemm_desc desc = gemm_desc(&g);
    for (int illegal = -1; illegal <= 2; illegal += 3) {
        desc = gemm_desc(&g);
        desc.bias_kind = (blasgpu_bias_kind)illegal;
        CHECK_ERROR(blasgpu_gemm_ex(NULL, &desc), INVALID_ARGUMENT, "bias_kind");
        desc = gemm_desc(&g);
        desc.activation = (blasgpu_activation)illegal;
        CHECK_ERROR(blasgpu_gemm_ex(NULL, &desc), INVALID_ARGUMENT, "activation");
    }
    desc.activation = BLASGPU_ACTIVATION_RELU;
    if (is_complex(type)) CHECK_ERROR(blasgpu_gemm_ex(NULL, &desc), INVALID_ARGUMENT, "activation");
    desc = gemm_desc(&g);
    desc.bias = (const char *)desc.bias + 2;
    if (on_gpu()) CHECK_ERROR(blasgpu_gemm_ex(NULL, &desc), INVALID_ARGUMENT, "bias");
    CHECK(is_unchanged(NULL, &g.c));
    free_gemm(g);
}

int main(void) {
    for (int i = 0; i < COMPUTE_TYPE_COUNT; i++) {
        type = COMPUTE_TYPES[i];
        small = random_batch(type, SMALL, 1, 1);
        RUN(every_kind_in_every_orientation);
        RUN(every_placement);
        RUN(batches_and_thin_shapes);
        RUN(no_product);
        RUN(a_separate_output_of_another_type);
        RUN(illegal_epilogues);
        RUN(large_products);
        if (is_half(type))
            RUN(the_bias_comes_before_the_rounding);
        else
            RUN(a_bias_within_the_output);
        if (!is_complex(type)) RUN(inf_and_nan_pass_through_relu);
        if (on_gpu()) RUN(streamed_products);
        if (has_split_kernel() && roundoff(type) == 0x1p-24) RUN(tiles_that_fall_back);
        free_problem(small);
    }
    return finish();
}
