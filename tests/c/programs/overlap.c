/* The output may overlap an input. The result is as if the inputs had been copied first. */
#include "gemm.h"
#include "large.h"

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

static float *address(const operand *whole, corner at) {
    return cell_address(whole, at.row, at.col);
}

static void check_windows(blasgpu_context *ctx, matrix whole, int64_t n, corner a, corner b,
                          corner c, const char *kernel) {
    problem p = make_problem(window(whole, a, n), window(whole, b, n), window(whole, c, n));
    for (place where = HOST; where <= DEVICE; where++)
        for (int beta = 0; beta <= 2; beta += 2) {
            describe("n %d, place %d, beta %d, C at (%d, %d)", (int)n, where, beta, (int)c.row,
                     (int)c.col);
            operand x = make_operand(whole, false, padded_call(where).c, OUTPUT);
            CHECK_OK(blasgpu_sgemm(ctx, BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, n, n,
                                   n, 1, address(&x, a), x.ld, address(&x, b), x.ld, (float)beta,
                                   address(&x, c), x.ld));
            CHECK_KERNEL(ctx, kernel);
            matrix after = read_operand(ctx, &x), result = window(after, c, n);
            check_result(&p, 1, (float)beta, result);
            copy_window(after, whole, c, n);
            check_equal(after, whole); /* nothing outside C changed */
            free_matrix(result);
            free_matrix(after);
            free_operand(x);
        }
    free_problem(p);
}

static const corner ORIGIN = {0, 0};

static void ones_squared_in_place(void) {
    matrix ones = constant_matrix(999, 999, 1), expected = constant_matrix(999, 999, 999);
    for (place where = HOST; where <= DEVICE; where++) {
        operand x = make_operand(ones, true, (storage){.place = where}, OUTPUT);
        CHECK_OK(blasgpu_sgemm(NULL, BLASGPU_ROW_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, 999,
                               999, 999, 1, x.data, 999, x.data, 999, 0, x.data, 999));
        CHECK_KERNEL(NULL, tuned_kernel());
        check_holds(NULL, &x, expected);
        free_operand(x);
    }
    free_matrix(expected);
    free_matrix(ones);
}

static void every_kind_of_overlap(void) {
    const int64_t n = 150;
    matrix whole = random_matrix(2 * n, 3 * n, 1);
    const corner apart = {0, 2 * n}, shifted = {3, 5}, last_cell = {n - 1, n - 1}, below = {n, 0};
    check_windows(NULL, whole, n, ORIGIN, ORIGIN, ORIGIN, plain_kernel());
    check_windows(NULL, whole, n, ORIGIN, apart, ORIGIN, plain_kernel());
    check_windows(NULL, whole, n, apart, ORIGIN, ORIGIN, plain_kernel());
    check_windows(NULL, whole, n, ORIGIN, apart, shifted, plain_kernel());
    check_windows(NULL, whole, n, apart, shifted, ORIGIN, plain_kernel());
    check_windows(NULL, whole, n, ORIGIN, apart, last_cell, plain_kernel());
    check_windows(NULL, whole, n, last_cell, apart, ORIGIN, plain_kernel());
    /* As in a blocked factorisation: the columns interleave, but share no cell. */
    check_windows(NULL, whole, n, ORIGIN, apart, below, plain_kernel());
    free_matrix(whole);
}

/* Tiles that fall back read A and B again, after other tiles have been stored. */
static void overlap_when_some_tiles_fall_back(void) {
    const int64_t n = 771;
    matrix whole = random_matrix(n + 3, n + 5, 2);
    for (int64_t j = 0; j < whole.cols; j++) AT(whole, 400, j) = j == 7;
    check_windows(NULL, whole, n, ORIGIN, ORIGIN, (corner){3, 5}, tuned_kernel());
    if (has_split_kernel()) CHECK(last_fallback(NULL) > 0 && last_fallback(NULL) < 1);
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
    check_large_product(ctx, make_large_product((shape){700, 700, 700}, true));
    CHECK_KERNEL(ctx, tuned_kernel());

    /* At 154 MB, A = A B takes more than one strip. */
    CHECK_OK(blasgpu_set_option(ctx, "memory_limit", "16M"));
    check_large_product(ctx, make_large_product((shape){1200007, 32, 32}, true));
    CHECK_KERNEL(ctx, plain_kernel());
    CHECK(has_words(blasgpu_last_kernel(ctx), "streamed") == on_gpu());
    CHECK_OK(blasgpu_context_destroy(ctx));
}

int main(void) {
    RUN(ones_squared_in_place);
    RUN(every_kind_of_overlap);
    RUN(overlap_when_some_tiles_fall_back);
    RUN(overlap_in_strict_mode);
    RUN(overlap_beyond_the_memory_limit);
    return finish();
}
