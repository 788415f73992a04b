/* Products whose host operands do not fit under memory_limit. */
#include "gemm.h"
#include "large.h"

#include <math.h>

/* The first cuts k so often that the sums are kept in double. */
static const struct {
    const char *text;
    size_t bytes;
} LIMITS[] = {{"768K", 768 << 10}, {"3M", 3 << 20}};

static problem tuned;

static void check_streamed(blasgpu_context *ctx, size_t limit) {
    CHECK(has_words(blasgpu_last_kernel(ctx), "(streamed)"));
    CHECK(!has_words(blasgpu_last_kernel(ctx), "low memory"));
    CHECK(workspace_size(ctx) <= limit);
}

static void host_and_pinned_operands(void) {
    for (int i = 0; i < COUNT(LIMITS); i++) {
        blasgpu_context *ctx = context_with("memory_limit", LIMITS[i].text);
        for (int variant = 0; variant < 8; variant++) {
            call how = oriented(padded_call(variant & 1 ? PINNED : HOST), variant);
            if (variant & 2) how = stored_as(how, BLASGPU_TYPE_F64);
            CHECK_OK(blasgpu_set_option(ctx, "accuracy", variant & 4 ? "strict" : "standard"));
            check_gemm(ctx, &tuned, how, variant & 4 ? plain_kernel() : tuned_kernel());
            check_streamed(ctx, LIMITS[i].bytes);
        }
        CHECK_OK(blasgpu_context_destroy(ctx));
    }
}

/* k is cut, yet a half result is still rounded only once. */
static void every_other_type(void) {
    blasgpu_context *ctx = context_with("memory_limit", "3M");
    for (int i = 1; i < COMPUTE_TYPE_COUNT; i++) {
        problem p = random_batch(COMPUTE_TYPES[i], (shape){301, 299, 3001}, 1, 4);
        for (int pinned = 0; pinned <= 1; pinned++) {
            const call how = oriented(padded_call(pinned ? PINNED : HOST), pinned ? 17 : 9);
            check_gemm(ctx, &p, how, standard_kernel());
            check_streamed(ctx, 3 << 20);
        }
        free_problem(p);
    }
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void check_device_scalars(const problem *p, float alpha, float beta) {
    for (int i = 0; i < COUNT(LIMITS); i++) {
        blasgpu_context *ctx = context_with("memory_limit", LIMITS[i].text);
        /* The last placement has no host operand. */
        for (int placement = 0; placement < PLACEMENTS - 1; placement++) {
            call how = placed(oriented(padded_call(HOST), placement + i), placement);
            how.through = EXTENDED;
            how.alpha_in.place = how.beta_in.place = DEVICE;
            check_gemm(ctx, p, with_scalars(how, alpha, beta), "cuda");
            CHECK(workspace_size(ctx) <= LIMITS[i].bytes);
        }
        CHECK_OK(blasgpu_context_destroy(ctx));
    }
}

static void mixed_operands_with_device_scalars(void) {
    problem p = random_problem(TUNED, 2);
    check_device_scalars(&p, 1.5f, -0.75f);
    /* The host cannot see these zeros, so the GPU has to leave out their terms. */
    AT(p.c, 300, 400) = NAN;
    check_device_scalars(&p, -2, 0);
    AT(p.c, 300, 400) = 1;
    AT(p.a, 0, 0) = NAN;
    check_device_scalars(&p, 0, 2);
    free_problem(p);
}

/* The first row and the first column fall back, in every slab of k. */
static void the_fallback_share_covers_every_tile(void) {
    problem p = random_problem((shape){1024, 1024, 1024}, 3);
    for (int64_t l = 0; l < p.k; l++) AT(p.a, 0, l) = AT(p.b, l, 0) = NAN;
    solve(&p);
    const char *const limits[] = {"none", "8M", "3M"};
    for (int i = 0; i < COUNT(limits); i++) {
        blasgpu_context *ctx = context_with("memory_limit", limits[i]);
        for (int round = 0; round < 2; round++) {
            check_gemm(ctx, &p, dense_call(HOST), SPLIT_KERNEL);
            if (fabs(last_fallback(ctx) * 1024 * 1024 - 2047) > 100)
                FAIL("the share is %g under %s", last_fallback(ctx), limits[i]);
        }
        CHECK_OK(blasgpu_context_destroy(ctx));
    }
    free_problem(p);
}

/* Its operands take 400 MB, so chunks, marks and tiles are each reused many times. */
static void a_large_product(void) {
    const shape size = {6001, 5903, 5807};
    blasgpu_context *ctx = context_with("memory_limit", "64M");
    check_large_product(ctx, make_large_product(size, false));
    CHECK_KERNEL(ctx, tuned_kernel());
    check_streamed(ctx, 64 << 20);
    CHECK(last_transfer(ctx).downloaded_bytes == (size_t)(size.m * size.n) * sizeof(float));

    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "none"));
    check_large_product(ctx, make_large_product(size, false));
    CHECK(!has_words(blasgpu_last_kernel(ctx), "streamed"));
    CHECK_OK(blasgpu_context_destroy(ctx));
}

int main(void) {
    tuned = random_problem(TUNED, 1);
    RUN(host_and_pinned_operands);
    RUN(every_other_type);
    RUN(mixed_operands_with_device_scalars);
    if (has_split_kernel()) RUN(the_fallback_share_covers_every_tile);
    RUN(a_large_product);
    return finish();
}
