/* GPU workspace: its size, its reuse, and what happens when memory_limit is too low for it. */
#include "gemm.h"

#include <math.h>

enum { MIB = 1 << 20, SLACK = 8 * MIB };

static problem large;

static double bytes_of(matrix x) { return (double)(x.rows * x.cols) * sizeof(float); }

static blasgpu_context *limited_context(const char *backend, const char *limit) {
    blasgpu_context *ctx = context_with("backend", backend);
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", limit));
    return ctx;
}

static void it_is_near_the_size_of_a_plus_b(void) {
    blasgpu_context *ctx = new_context();
    check_gemm(ctx, &large, dense_call(DEVICE), tuned_kernel());
    double inputs = bytes_of(large.a) + bytes_of(large.b), held = (double)workspace_size(ctx);
    if (held > 1.25 * inputs + SLACK)
        FAIL("the workspace is %g bytes, and A and B are %g", held, inputs);
    if (has_split_kernel()) CHECK(held >= inputs); /* two FP16 parts of each element */
    CHECK_OK(blasgpu_context_destroy(ctx));
}

/* The contents of the operands have no bearing on the workspace, so they are left as they come. */
static void check_near_operands(blasgpu_type type, shape size, int64_t count,
                                const char *accuracy) {
    const int64_t m = size.m, n = size.n, k = size.k, elements[] = {m * k, k * n, m * n};
    describe("%s, %d of %d x %d x %d, %s", routine_name(type), (int)count, (int)m, (int)n, (int)k,
             accuracy);
    blasgpu_context *ctx = context_with("accuracy", accuracy);
    void *arrays[3] = {NULL};
    size_t operands = 0;
    for (int i = 0; i < 3; i++) {
        const size_t bytes = (size_t)(count * elements[i]) * size_of(type);
        CHECK_OK(blasgpu_malloc(ctx, &arrays[i], bytes));
        operands += bytes;
    }
    blasgpu_gemm_desc desc = {.size = sizeof desc, .m = m, .n = n, .k = k, .batch_count = count};
    desc.a_type = desc.b_type = desc.d_type = type;
    desc.a = arrays[0];
    desc.b = arrays[1];
    desc.d = arrays[2];
    desc.a_batch_stride = elements[0];
    desc.b_batch_stride = elements[1];
    desc.d_batch_stride = elements[2];
    CHECK_OK(blasgpu_gemm_ex(ctx, &desc));
    /* Each complex number of A is packed as four reals. */
    if (workspace_size(ctx) > (is_complex(type) ? 2 : 1.5) * (double)operands + SLACK)
        FAIL("\"%s\" holds %zu bytes for operands of %zu", blasgpu_last_kernel(ctx),
             workspace_size(ctx), operands);
    for (int i = 0; i < 3; i++) CHECK_OK(blasgpu_free(ctx, arrays[i]));
    CHECK_OK(blasgpu_context_destroy(ctx));
}

/* Padding a thin side or a small item to a whole tile would multiply its size. */
static void it_is_near_the_size_of_the_operands_for_any_shape(void) {
    static const struct {
        shape size;
        int64_t count;
    } cases[] = {
        {{1 << 20, 16, 16}, 1},  {{17, 1 << 20, 17}, 1},  {{16, 16, 1 << 20}, 1},
        {{1, 4097, 4097}, 1},    {{100, 70, 50001}, 1},   {{129, 129, 65536}, 1},
        {{256, 256, 65536}, 1},  {{8192, 8192, 128}, 1},  {{1536, 1536, 1536}, 1},
        {{2305, 2305, 2305}, 1}, {{8, 8, 8}, 100000},     {{33, 33, 33}, 10000},
        {{129, 129, 129}, 500},  {{1025, 1025, 1025}, 4},
    };
    for (int t = 0; t < COMPUTE_TYPE_COUNT; t++)
        for (int i = 0; i < COUNT(cases); i++) {
            check_near_operands(COMPUTE_TYPES[t], cases[i].size, cases[i].count, "standard");
            check_near_operands(COMPUTE_TYPES[t], cases[i].size, cases[i].count,
                                (t + i) % 2 ? "strict" : "fast");
        }
}

/* Each of these would like some, to pack its operands or to share out its sums. */
static void device_operands_of_any_type_and_shape_need_none(void) {
    const shape sizes[] = {TUNED, {100, 70, 5001}, {129, 131, 133}};
    blasgpu_context *ctx = limited_context("cuda", "1K");
    for (int t = 0; t < COMPUTE_TYPE_COUNT; t++)
        for (int i = 0; i < COUNT(sizes); i++) {
            problem p = random_batch(COMPUTE_TYPES[t], sizes[i], i == 2 ? 3 : 1, 3);
            call how = oriented(padded_call(DEVICE), 8 + i);
            check_gemm(ctx, &p, how, standard_kernel());
            CHECK(workspace_size(ctx) <= 1024);
            free_problem(p);
        }
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void it_is_reused_and_can_be_released(void) {
    problem smaller = random_problem((shape){200, 200, 200}, 2);
    blasgpu_context *ctx = new_context();
    check_gemm(ctx, &large, dense_call(HOST), tuned_kernel());
    size_t held = workspace_size(ctx);
    CHECK(held > 0);
    check_gemm(ctx, &smaller, dense_call(HOST), standard_kernel());
    CHECK(workspace_size(ctx) == held);
    check_gemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) == held);

    CHECK_OK(blasgpu_release_workspace(ctx));
    CHECK(workspace_size(ctx) == 0);
    check_gemm(ctx, &smaller, dense_call(HOST), standard_kernel());
    CHECK(workspace_size(ctx) > 0 && workspace_size(ctx) < held);
    check_gemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) == held);
    CHECK_OK(blasgpu_context_destroy(ctx));
    free_problem(smaller);
}

static void the_fallback_share_outlives_the_workspace(void) {
    blasgpu_context *ctx = new_context();
    gemm g = make_gemm(&large, dense_call(DEVICE));
    const float nan = NAN;
    CHECK_OK(blasgpu_copy(ctx, g.a.data, &nan, sizeof nan));
    CHECK_OK(run_gemm(ctx, &g));
    CHECK_OK(blasgpu_release_workspace(ctx));
    CHECK(last_fallback(ctx) * large.m == 1);
    free_gemm(g);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void device_operands_need_none(void) {
    blasgpu_context *ctx = limited_context("cuda", "1M");
    check_gemm(ctx, &large, padded_call(DEVICE), standard_kernel());
    CHECK(has_words(blasgpu_last_kernel(ctx), "low memory") == has_split_kernel());
    CHECK(workspace_size(ctx) <= MIB);

    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "64M"));
    check_gemm(ctx, &large, padded_call(DEVICE), tuned_kernel());
    CHECK(!has_words(blasgpu_last_kernel(ctx), "low memory"));

    /* A lowered limit also applies to what is already held. */
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "1M"));
    check_gemm(ctx, &large, padded_call(DEVICE), standard_kernel());
    CHECK(workspace_size(ctx) <= MIB);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void a_limit_too_low_for_any_tile_fails_under_cuda(void) {
    blasgpu_context *ctx = limited_context("cuda", "64K");
    gemm g = make_gemm(&large, padded_call(HOST));
    CHECK_ERROR(run_gemm(ctx, &g), OUT_OF_MEMORY, "memory_limit");
    CHECK(has_words(blasgpu_last_error(), "the output is unchanged"));
    CHECK(!blasgpu_last_error_changed_output() && is_unchanged(ctx, &g.c));
    CHECK(workspace_size(ctx) == 0);

    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "none"));
    CHECK_OK(run_gemm(ctx, &g));
    check_output(ctx, &g, &g.c);
    free_gemm(g);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void a_limit_too_low_for_any_tile_uses_the_cpu_under_auto(void) {
    blasgpu_context *ctx = limited_context("auto", "64K");
    check_gemm(ctx, &large, padded_call(HOST), CPU_KERNEL " \\(low memory on the GPU\\)");
    CHECK(workspace_size(ctx) == 0);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void a_lowered_limit_shrinks_it_for_host_operands(void) {
    blasgpu_context *ctx = new_context();
    check_gemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) > MIB && !has_words(blasgpu_last_kernel(ctx), "streamed"));
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "1M"));
    check_gemm(ctx, &large, dense_call(HOST), tuned_kernel());
    CHECK(workspace_size(ctx) <= MIB && has_words(blasgpu_last_kernel(ctx), "streamed"));
    CHECK_OK(blasgpu_context_destroy(ctx));
}

int main(void) {
    large = random_problem((shape){1024, 1024, 1024}, 1);
    RUN(it_is_near_the_size_of_a_plus_b);
    RUN(it_is_near_the_size_of_the_operands_for_any_shape);
    RUN(device_operands_of_any_type_and_shape_need_none);
    RUN(it_is_reused_and_can_be_released);
    if (has_split_kernel()) RUN(the_fallback_share_outlives_the_workspace);
    RUN(device_operands_need_none);
    RUN(a_limit_too_low_for_any_tile_fails_under_cuda);
    RUN(a_limit_too_low_for_any_tile_uses_the_cpu_under_auto);
    RUN(a_lowered_limit_shrinks_it_for_host_operands);
    return finish();
}
