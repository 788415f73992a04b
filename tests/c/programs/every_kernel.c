/* Reaches every GPU kernel with little work, for compute-sanitizer. Each operand ends where its
 * allocation ends, so a single element too far is an error there.
 *
 * racecheck is far slower than memcheck. For it, the argument --brief leaves out the variants that
 * differ only in how global memory is addressed. */
#include "gemm.h"

#include <math.h>
#include <string.h>

static bool brief;

/* NT and TN, between them, load each operand in both of its directions. */
static bool is_wanted(int orientation) { return !brief || orientation == 1 || orientation == 2; }

static call misaligned_call(void) {
    call how = dense_call(DEVICE);
    how.a.before = 1;
    how.b.before = 2;
    how.c.before = 3;
    return how;
}

/* Sides that are multiples of 4 allow vector loads. Sides of one less allow them too, once
 * padded, but then the last vector of the last line would leave the allocation. */
static void check_sizes(blasgpu_context *ctx, shape size, const char *kernel) {
    problem even = random_problem(size, 1);
    problem odd = random_problem((shape){size.m - 1, size.n - 1, size.k - 1}, 2);
    call padded_to_vectors = dense_call(DEVICE);
    padded_to_vectors.a.padding = padded_to_vectors.b.padding = padded_to_vectors.c.padding = 1;
    for (int orientation = 0; orientation < COLUMN_MAJOR_ORIENTATIONS; orientation++) {
        if (!is_wanted(orientation)) continue;
        check_sgemm(ctx, &odd, oriented(misaligned_call(), orientation), kernel);
        CHECK(last_fallback(ctx) == 0);
        if (brief) continue;
        check_sgemm(ctx, &odd, oriented(padded_to_vectors, orientation), kernel);
        check_sgemm(ctx, &even, oriented(dense_call(DEVICE), orientation), kernel);
    }
    free_problem(even);
    free_problem(odd);
}

/* k spans several steps, so that shared memory is reused. */
static void each_fma_tile(void) {
    blasgpu_context *ctx = new_context();
    CHECK_OK(blasgpu_set_option(ctx, "kernels", "portable"));
    /* The choice of tile depends on the number of multiprocessors. These sizes suit an H100's. */
    bool known = first_device().multiprocessors == 132;
    check_sizes(ctx, (shape){252, 260, 76}, known ? FMA_KERNEL " 64x32" : FMA_KERNEL);
    check_sizes(ctx, (shape){900, 908, 52}, known ? FMA_KERNEL " 64x64" : FMA_KERNEL);
    check_sizes(ctx, (shape){2044, 2036, 36}, known ? FMA_KERNEL " 128x128" : FMA_KERNEL);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

/* 7 x 7 tiles, so one has no partner. */
static void split_kernel(void) { check_sizes(NULL, (shape){772, 804, 788}, SPLIT_KERNEL); }

/* More tiles than multiprocessors, so that a block takes several. */
static void split_kernel_with_several_tiles_a_block(void) {
    problem p = random_problem((shape){1901, 2131, 135}, 3);
    check_sgemm(NULL, &p, misaligned_call(), SPLIT_KERNEL);
    CHECK(last_fallback(NULL) == 0);
    free_problem(p);
}

/* Deep enough that packing takes several batches, and that sums are carried in shared memory. */
static void split_kernel_with_large_k(void) {
    problem p = random_problem((shape){131, 261, 5301}, 7);
    check_sgemm(NULL, &p, misaligned_call(), SPLIT_KERNEL);
    CHECK(last_fallback(NULL) == 0);
    free_problem(p);
}

/* The last row and the last column of tiles fall back, and both are ragged. */
static void split_kernel_falling_back(void) {
    problem p = random_problem(TUNED, 4);
    AT(p.a, p.m - 1, p.k - 1) = NAN;
    AT(p.b, 0, p.n - 1) = INFINITY;
    solve(&p);
    for (int orientation = 0; orientation < COLUMN_MAJOR_ORIENTATIONS; orientation++) {
        if (!is_wanted(orientation)) continue;
        check_sgemm(NULL, &p, oriented(misaligned_call(), orientation), SPLIT_KERNEL);
        CHECK(fabs(last_fallback(NULL) - 13.0 / 49) < 1e-6);
    }
    free_problem(p);
}

/* Here the tiles fall back late, when their outputs prove too small. */
static void split_kernel_rejecting_its_result(void) {
    problem p = random_problem(TUNED, 5);
    AT(p.a, p.m - 1, 0) = 0x1.8p60;
    for (int64_t j = 0; j < p.n; j++) AT(p.b, 0, j) = 0;
    solve(&p);
    check_sgemm(NULL, &p, misaligned_call(), SPLIT_KERNEL);
    CHECK(last_fallback(NULL) > 0 && last_fallback(NULL) < 1);
    free_problem(p);
}

static void scaling_and_conversion(void) {
    problem p = random_problem((shape){131, 67, 35}, 6);
    for (int variant = 0; variant < 16; variant++) {
        call how = oriented(misaligned_call(), variant & 1 ? 7 : 0);
        if (variant & 2) how.a.type = how.b.type = how.c.type = BLASGPU_TYPE_F64;
        if (variant & 4) how.alpha = 0;
        if (variant & 8) how = placed(how, 0);
        gemm g = make_gemm(&p, how);
        blasgpu_gemm_desc desc = gemm_desc(&g);
        CHECK_OK(blasgpu_gemm_ex(NULL, &desc));
        CHECK_KERNEL(NULL, how.alpha == 0 ? scale_kernel() : FMA_KERNEL);
        check_output(NULL, &g, &g.c);
        free_gemm(g);
    }
    free_problem(p);
}

static void check_streamed(shape size, const char *limit, const char *kernel) {
    blasgpu_context *ctx = context_with("memory_limit", limit);
    problem p = random_problem(size, 8);
    /* Pinned doubles are read and written by the combine kernel, across the link. */
    call doubles = oriented(dense_call(PINNED), 1);
    doubles.a.type = doubles.b.type = doubles.c.type = BLASGPU_TYPE_F64;
    const call calls[] = {dense_call(HOST), doubles, placed(misaligned_call(), 6)};
    for (int i = 0; i < (brief ? 1 : COUNT(calls)); i++) {
        gemm g = make_gemm(&p, calls[i]);
        blasgpu_gemm_desc desc = gemm_desc(&g);
        CHECK_OK(blasgpu_gemm_ex(ctx, &desc));
        CHECK_KERNEL(ctx, kernel);
        CHECK(i > 0 || has_words(blasgpu_last_kernel(ctx), "streamed"));
        check_output(ctx, &g, &g.c);
        free_gemm(g);
    }
    free_problem(p);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

/* The first has so many slabs that it sums in double. In the second, tiles share a packed A. */
static void streamed_host_operands(void) {
    check_streamed((shape){131, 133, 3001}, "640K", FMA_KERNEL);
    check_streamed((shape){581, 563, 571}, "2M", tuned_kernel());
}

int main(int argc, char **argv) {
    brief = argc > 1 && strcmp(argv[1], "--brief") == 0;
    RUN(each_fma_tile);
    RUN(scaling_and_conversion);
    RUN(streamed_host_operands);
    if (has_split_kernel()) {
        RUN(split_kernel);
        RUN(split_kernel_with_several_tiles_a_block);
        RUN(split_kernel_with_large_k);
        RUN(split_kernel_falling_back);
        RUN(split_kernel_rejecting_its_result);
    }
    return finish();
}
