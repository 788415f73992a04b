/* The output may overlap an input. The result is as if the inputs had been copied first. */
#include "gemm.h"
#include "large.h"

static blasgpu_type type;

/* Where an n x n operand starts within one shared column-major array. */
typedef struct {
    int64_t row, col;
} corner;

static matrix window(matrix whole, corner at, int64_t n) {
    matrix part = constant_matrix(n, n, 0);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++) AT(part, i, j) = AT(whole, at.row + i, at.col + j);
    return part;
}

static void copy_window(matrix to, matrix from, corner at, int64_t n) {
    for (int64_t i = at.row; i < at.row + n; i++)
        for (int64_t j = at.col; j < at.col + n; j++) AT(to, i, j) = AT(from, i, j);
}

static void *address(const operand *whole, corner at) {
    return cell_address(whole, at.row, at.col);
}

static void check_windows(blasgpu_context *ctx, matrix whole, int64_t n, corner a, corner b,
                          corner c, const char *kernel) {
    problem p = make_problem(type, window(whole, a, n), window(whole, b, n), window(whole, c, n));
    for (int variant = 0; variant < 4; variant++) {
        /* At the tuned size, most types make do with one beta in each place. */
        if (n > 500 && type != BLASGPU_TYPE_F32 && variant % 3) continue;
        call how = padded_call(variant & 1 ? DEVICE : HOST);
        if (!(variant & 2)) how.beta = 0;
        gemm g = make_gemm(&p, how);
        operand x = make_operand(whole, false, g.how.c, OUTPUT);
        blasgpu_gemm_desc desc = gemm_desc(&g);
        desc.a = address(&x, a);
        desc.b = address(&x, b);
        desc.c = address(&x, c);
        desc.lda = desc.ldb = desc.ldc = x.ld;
        CHECK_OK(call_routine(ctx, SINGLE, &desc));
        CHECK_KERNEL(ctx, kernel);
        matrix after = read_operand(ctx, &x), result = window(after, c, n);
        if (!check_result(&p, g.how.alpha, g.how.beta, result, type))
            FAIL("C starts at (%d, %d)", (int)c.row, (int)c.col);
        copy_window(after, whole, c, n);
        check_equal(after, whole); /* nothing outside C changed */
        free_matrix(result);
        free_matrix(after);
        free_operand(x);
        free_gemm(g);
    }
    free_problem(p);
}

static const corner ORIGIN = {0, 0};

static void ones_squared_in_place(void) {
    matrix ones = constant_matrix(999, 999, 1);
    matrix expected = constant_matrix(999, 999, rounded(type, 999));
    for (place where = HOST; where <= DEVICE; where++) {
        describe("%s, place %d", routine_name(type), where);
        operand x = make_operand(ones, true, (storage){.place = where, .type = type}, OUTPUT);
        blasgpu_gemm_desc desc = {.size = sizeof desc, .m = 999, .n = 999, .k = 999};
        desc.a = desc.b = desc.d = x.data;
        desc.a_type = desc.b_type = desc.d_type = type;
        CHECK_OK(blasgpu_gemm_ex(NULL, &desc));
        CHECK_KERNEL(NULL, standard_kernel());
        check_holds(NULL, &x, expected);
        free_operand(x);
    }
    free_matrix(expected);
    free_matrix(ones);
}

static void every_kind_of_overlap(void) {
    const int64_t n = 90;
    matrix whole = random_pages(type, 2 * n, 3 * n, 1, 1);
    const corner apart = {0, 2 * n}, shifted = {3, 5}, last_cell = {n - 1, n - 1}, below = {n, 0};
    check_windows(NULL, whole, n, ORIGIN, ORIGIN, ORIGIN, standard_kernel());
    check_windows(NULL, whole, n, ORIGIN, apart, ORIGIN, standard_kernel());
    check_windows(NULL, whole, n, apart, ORIGIN, ORIGIN, standard_kernel());
    check_windows(NULL, whole, n, ORIGIN, apart, shifted, standard_kernel());
    check_windows(NULL, whole, n, apart, shifted, ORIGIN, standard_kernel());
    check_windows(NULL, whole, n, ORIGIN, apart, last_cell, standard_kernel());
    check_windows(NULL, whole, n, last_cell, apart, ORIGIN, standard_kernel());
    /* As in a blocked factorisation: the columns interleave, but share no cell. */
    check_windows(NULL, whole, n, ORIGIN, apart, below, standard_kernel());
    free_matrix(whole);
}

/* In the split-precision kernel, the unit vector is gathered. That reads A and B
 * again, after other tiles have been stored. */
static void overlap_at_the_tuned_size(void) {
    const int64_t n = TUNED.m;
    matrix whole = random_pages(type, n + 3, n + 5, 1, 2);
    for (int64_t j = 0; j < whole.cols; j++) AT(whole, 400, j) = j == 7;
    check_windows(NULL, whole, n, ORIGIN, ORIGIN, (corner){3, 5}, tuned_kernel());
    if (starts_like(blasgpu_last_kernel(NULL), SPLIT_KERNEL))
        CHECK(last_fallback(NULL) > 0 && last_fallback(NULL) < 1);
    free_matrix(whole);
}

/* The FMA kernel packs nothing, so its first tiles would overwrite what later ones read. */
static void overlap_in_strict_mode(void) {
    blasgpu_context *ctx = new_context();
    CHECK_OK(blasgpu_set_accuracy(ctx, BLASGPU_ACCURACY_STRICT));
    matrix whole = random_matrix(771, 771, 3);
    check_windows(ctx, whole, 771, ORIGIN, ORIGIN, ORIGIN, plain_kernel());
    free_matrix(whole);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

/* The output cannot wait on the GPU, so it waits on the host. */
static void overlap_beyond_the_memory_limit(void) {
    blasgpu_context *ctx = context_with("memory_limit", "1M");
    check_large_product(ctx, make_large_product((shape){1024, 1024, 1024}, true));
    CHECK_KERNEL(ctx, tuned_kernel());

    /* At 154 MB, A = A B takes more than one strip. */
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "16M"));
    check_large_product(ctx, make_large_product((shape){1200007, 32, 32}, true));
    CHECK_KERNEL(ctx, standard_kernel());
    CHECK(has_words(blasgpu_last_kernel(ctx), "streamed") == on_gpu());
    CHECK_OK(blasgpu_context_destroy(ctx));
}

int main(void) {
    for (int i = 0; i < COMPUTE_TYPE_COUNT; i++) {
        type = COMPUTE_TYPES[i];
        RUN(ones_squared_in_place);
        RUN(every_kind_of_overlap);
        RUN(overlap_at_the_tuned_size);
    }
    type = BLASGPU_TYPE_F32;
    RUN(overlap_in_strict_mode);
    RUN(overlap_beyond_the_memory_limit);
    return finish();
}
