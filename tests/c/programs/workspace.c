/* GPU workspace: its size, its reuse, and what happens when memory_limit is too low for it. */
#include "gemm.h"

#include <math.h>

enum { MIB = 1 << 20 };

static problem large;

static double bytes_of(matrix x) { return (double)(x.rows * x.cols) * sizeof(float); }

static blasgpu_context *limited_context(const char *backend, const char *limit) {
    blasgpu_context *ctx = context_with("backend", backend);
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", limit));
    return ctx;
}

static void it_is_near_the_size_of_a_plus_b(void) {
    blasgpu_context *ctx = new_context();
    check_sgemm(ctx, &large, dense_call(DEVICE), tuned_kernel());
    double inputs = bytes_of(large.a) + bytes_of(large.b), held = (double)workspace_size(ctx);
    if (held > 1.25 * inputs) FAIL("the workspace is %g bytes, and A and B are %g", held, inputs);
    if (has_split_kernel()) CHECK(held >= inputs); /* two FP16 parts of each element */
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void it_is_reused_and_can_be_released(void) {
    problem smaller = random_problem((shape){200, 200, 200}, 2);
    blasgpu_context *ctx = new_context();
    check_sgemm(ctx, &large, dense_call(HOST), tuned_kernel());
    size_t held = workspace_size(ctx);
    CHECK(held > 0);
    check_sgemm(ctx, &smaller, dense_call(HOST), FMA_KERNEL);
    CHECK(workspace_size(ctx) == held);
    check_sgemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) == held);

    CHECK_OK(blasgpu_release_workspace(ctx));
    CHECK(workspace_size(ctx) == 0);
    check_sgemm(ctx, &smaller, dense_call(HOST), FMA_KERNEL);
    CHECK(workspace_size(ctx) > 0 && workspace_size(ctx) < held);
    check_sgemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) == held);
    CHECK_OK(blasgpu_context_destroy(ctx));
    free_problem(smaller);
}

static void the_fallback_share_outlives_the_workspace(void) {
    blasgpu_context *ctx = new_context();
    gemm g = make_gemm(&large, dense_call(DEVICE));
    const float nan = NAN;
    CHECK_OK(blasgpu_copy(ctx, g.a.data, &nan, sizeof nan));
    CHECK_OK(run_sgemm(ctx, &g));
    CHECK_OK(blasgpu_release_workspace(ctx));
    CHECK(last_fallback(ctx) == 128.0 / large.m);
    free_gemm(g);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void device_operands_need_none(void) {
    blasgpu_context *ctx = limited_context("cuda", "1M");
    check_sgemm(ctx, &large, padded_call(DEVICE), FMA_KERNEL);
    CHECK(has_words(blasgpu_last_kernel(ctx), "low memory") == has_split_kernel());
    CHECK(workspace_size(ctx) <= MIB);

    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "64M"));
    check_sgemm(ctx, &large, padded_call(DEVICE), tuned_kernel());
    CHECK(!has_words(blasgpu_last_kernel(ctx), "low memory"));

    /* A lowered limit also applies to what is already held. */
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "1M"));
    check_sgemm(ctx, &large, padded_call(DEVICE), FMA_KERNEL);
    CHECK(workspace_size(ctx) <= MIB);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void a_limit_too_low_for_any_tile_fails_under_cuda(void) {
    blasgpu_context *ctx = limited_context("cuda", "64K");
    gemm g = make_gemm(&large, padded_call(HOST));
    CHECK_ERROR(run_sgemm(ctx, &g), OUT_OF_MEMORY, "memory_limit");
    CHECK(has_words(blasgpu_last_error(), "the output is unchanged"));
    CHECK(!blasgpu_last_error_changed_output() && is_unchanged(ctx, &g.c));
    CHECK(workspace_size(ctx) == 0);

    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "none"));
    CHECK_OK(run_sgemm(ctx, &g));
    check_output(ctx, &g, &g.c);
    free_gemm(g);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void a_limit_too_low_for_any_tile_uses_the_cpu_under_auto(void) {
    blasgpu_context *ctx = limited_context("auto", "64K");
    check_sgemm(ctx, &large, padded_call(HOST), CPU_KERNEL " (low memory on the GPU)");
    CHECK(workspace_size(ctx) == 0);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void a_lowered_limit_shrinks_it_for_host_operands(void) {
    blasgpu_context *ctx = new_context();
    check_sgemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) > MIB && !has_words(blasgpu_last_kernel(ctx), "streamed"));
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "1M"));
    check_sgemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) <= MIB && has_words(blasgpu_last_kernel(ctx), "streamed"));
    CHECK_OK(blasgpu_context_destroy(ctx));
}

int main(void) {
    large = random_problem((shape){1024, 1024, 1024}, 1);
    RUN(it_is_near_the_size_of_a_plus_b);
    RUN(it_is_reused_and_can_be_released);
    if (has_split_kernel()) RUN(the_fallback_share_outlives_the_workspace);
    RUN(device_operands_need_none);
    RUN(a_limit_too_low_for_any_tile_fails_under_cuda);
    RUN(a_limit_too_low_for_any_tile_uses_the_cpu_under_auto);
    RUN(a_lowered_limit_shrinks_it_for_host_operands);
    return finish();
}
