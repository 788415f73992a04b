/* Reaches every GPU kernel with little work, for compute-sanitizer. Each operand ends where its
 * allocation ends, so a single element too far is an error there.
 *
 * racecheck is far slower than memcheck. For it, the argument --brief leaves out some variants that
 * differ only in how global memory is addressed. --list prints the kernel that each case reaches.
 */
#include "gemm.h"
#include "kernel_cases.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool brief, listing, is_pretending;

static call misaligned_call(void) {
    call how = dense_call(DEVICE);
    how.a.before = 1;
    how.b.before = 2;
    how.c.before = 3;
    how.a.skewed = how.c.skewed = true;
    return how;
}

static problem problem_for(int index, blasgpu_type type, int less) {
    const int *sides = KERNEL_CASES[index].sides;
    const shape size = {sides[0] - less, sides[1] - less, sides[2] - less};
    problem p = random_batch(type, size, KERNEL_CASES[index].count, 1);
    if (strcmp(KERNEL_CASES[index].accuracy, "fast") != 0) return p;

    /* TF32 holds multiples of 1/256 exactly, so that `fast` meets the usual bound on them. */
    const matrix inputs[] = {p.a, p.b};
    for (int i = 0; i < COUNT(inputs); i++)
        for (int64_t j = 0; j < p.count * inputs[i].rows * inputs[i].cols; j++) {
            const number x = 256 * inputs[i].values[j];
            inputs[i].values[j] = make_number(rint(creal(x)), rint(cimag(x))) / 256;
        }
    solve(&p);
    return p;
}

/* Full sides allow vector loads. Sides of one less allow them too, once padded, but then the last
 * vector of the last line would leave the allocation. NC and CN, between them, load each operand in
 * both of its directions, and take turns at being the aligned one. */
static void check_case(blasgpu_context *ctx, int index, blasgpu_type type, int turn) {
    enum { NN = 0, TT = 3, NC = 8, CN = 9 };
    const char *method = KERNEL_CASES[index].method;
    char on_h100[80];
    snprintf(on_h100, sizeof on_h100, "cuda [a-z0-9]+ %s%s", method[0] == ' ' ? ".*" : "", method);
    const bool is_h100 = on_hopper() && first_device().multiprocessors == 132;
    const char *kernel = is_h100 ? on_h100 : on_gpu() ? "cuda " : standard_kernel();
    call padded_to_vectors = dense_call(DEVICE);
    padded_to_vectors.a.padding = padded_to_vectors.b.padding = padded_to_vectors.c.padding = 1;

    problem p = problem_for(index, type, 1);
    check_gemm(ctx, &p, oriented(misaligned_call(), turn % 2 ? NC : CN), kernel);
    CHECK(last_fallback(ctx) == 0);
    check_gemm(ctx, &p, oriented(padded_to_vectors, turn % 2 ? CN : NC), kernel);
    if (listing) printf("  case %d: %s\n", index, blasgpu_last_kernel(ctx));
    if (!brief) {
        const int kind = turn % 2 ? ROW_BIAS_AND_RELU : COLUMN_BIAS_AND_RELU;
        check_gemm(ctx, &p, with_epilogue(misaligned_call(), kind), kernel);
        check_gemm(ctx, &p, with_epilogue(with_scalars(padded_to_vectors, 1, 0), RELU), kernel);
    }
    free_problem(p);
    if (brief) return;

    p = problem_for(index, type, 0);
    check_gemm(ctx, &p, oriented(dense_call(DEVICE), turn % 2 ? NN : TT), kernel);
    /* Aligned and with no C to read, a kernel takes its quickest way out. */
    call layer =
        with_epilogue(with_scalars(dense_call(DEVICE), 1, 0), turn % 2 ? COLUMN_BIAS : ROW_BIAS);
    if (on_gpu()) layer.recorded_by = index % 2 ? DRIVER : LIBRARY;
    check_gemm(ctx, &p, layer, kernel);
    free_problem(p);
}

static void each_case(void) {
    for (int i = 0; i < COUNT(KERNEL_CASES); i++) {
        blasgpu_context *ctx = context_with("accuracy", KERNEL_CASES[i].accuracy);
        CHECK_OK(blasgpu_set_option(ctx, "kernels", KERNEL_CASES[i].kernels));
        for (int t = 0; t < COMPUTE_TYPE_COUNT; t++)
            if (strchr(KERNEL_CASES[i].types, routine_name(COMPUTE_TYPES[t])[0]))
                check_case(ctx, i, COMPUTE_TYPES[t], i + t);
        CHECK_OK(blasgpu_context_destroy(ctx));
    }
}

/* The last row and the last column fall back, and their tiles are ragged. */
static void split_kernel_falling_back(void) {
    problem p = random_problem(TUNED, 4);
    AT(p.a, p.m - 1, p.k - 1) = NAN;
    AT(p.b, 0, p.n - 1) = INFINITY;
    solve(&p);
    for (int orientation = 1; orientation <= 2; orientation++) {
        call how = oriented(misaligned_call(), orientation);
        if (orientation == 2) how = with_epilogue(how, ROW_BIAS_AND_RELU);
        check_gemm(NULL, &p, how, SPLIT_KERNEL);
        CHECK(fabs(last_fallback(NULL) * p.m * p.n - (p.m + p.n - 1)) < 1);
    }
    free_problem(p);
}

/* The last rows have an entry so large that their results prove too small. */
static void split_kernel_rejecting_its_result(void) {
    const struct {
        int64_t rows, cols;
        double outlier, others;
    } cases[] = {
        {2, 3, 0x1.8p60, 1},                     /* repairs */
        {1, TUNED.n, 0x1.8p60, 1},               /* some tiles in the wide format */
        {TUNED.m, TUNED.n, 0x1.8p60, 1},         /* all of them, after the probe */
        {1, TUNED.n, 0x1.8p100, 0x1p-100},       /* the FMA kernel */
        {TUNED.m, TUNED.n, 0x1.8p100, 0x1p-100}, /* the same, with no try of the wide format */
    };
    for (int i = 0; i < 2 * COUNT(cases); i++) {
        const int c = i / 2;
        if (brief && i % 2 != c % 2) continue;
        problem p = random_batch(i % 2 ? BLASGPU_TYPE_COMPLEX_F32 : BLASGPU_TYPE_F32, TUNED, 1, 5);
        for (int64_t l = 0; l < p.k; l++) {
            for (int64_t row = p.m - cases[c].rows; row < p.m; row++)
                AT(p.a, row, l) = l % 32 ? AT(p.a, row, l) * cases[c].others : cases[c].outlier;
            for (int64_t col = p.n - cases[c].cols; col < p.n && l % 32 == 0; col++)
                AT(p.b, l, col) = 0;
        }
        solve(&p);
        check_gemm(NULL, &p, oriented(misaligned_call(), i), SPLIT_KERNEL);
        CHECK(last_fallback(NULL) > 0 && (last_fallback(NULL) == 1) == (cases[c].rows == p.m));
        if (!brief)
            check_gemm(NULL, &p,
                       with_epilogue(dense_call(DEVICE), i % 2 ? ROW_BIAS : COLUMN_BIAS_AND_RELU),
                       SPLIT_KERNEL);
        free_problem(p);
    }
}

/* The FP64 kernel takes the last row of tiles, which is ragged. */
static void int8_product_with_refused_tiles(void) {
    const shape size = is_pretending ? (shape){1100, 500, 200} : (shape){1783, 1527, 1015};
    problem p = random_batch(BLASGPU_TYPE_COMPLEX_F64, size, 1, 7);
    AT(p.a, p.m - 1, p.k - 1) = NAN;
    solve(&p);
    check_gemm(NULL, &p, oriented(misaligned_call(), 1), INT8_KERNEL);
    CHECK(fabs(last_fallback(NULL) * ceil(p.m / 256.0) - 1) < 1e-9);
    free_problem(p);
}

static void scaling_and_conversion(void) {
    for (int t = 0; t < COMPUTE_TYPE_COUNT; t++) {
        problem p = random_batch(COMPUTE_TYPES[t], (shape){67, 35, 19}, 1 + t % 2, 6);
        const blasgpu_type wide = is_complex(p.type) ? BLASGPU_TYPE_COMPLEX_F64 : BLASGPU_TYPE_F64;
        for (int variant = 0; variant < 16; variant++) {
            call how = oriented(misaligned_call(), variant & 1 ? ORIENTATIONS - 1 : 0);
            if (variant & 2) how = stored_as(how, wide);
            if (variant & 4) how.alpha = 0;
            if (variant & 8) how = placed(how, 0);
            if (variant % 3 == 0) how = with_epilogue(how, (variant + t) % EPILOGUES);
            check_gemm(NULL, &p, how, how.alpha == 0 ? scale_kernel() : standard_kernel());
        }
        free_problem(p);
    }
}

static void check_streamed(shape size, const char *limit, const char *kernel) {
    blasgpu_context *ctx = context_with("memory_limit", limit);
    problem p = random_problem(size, 8);
    /* Pinned doubles are read and written by the combine kernel, across the link. */
    const call doubles = stored_as(oriented(dense_call(PINNED), 1), BLASGPU_TYPE_F64);
    const call calls[] = {dense_call(HOST), doubles, placed(misaligned_call(), 6),
                          with_epilogue(dense_call(HOST), COLUMN_BIAS_AND_RELU)};
    for (int i = 0; i < (brief ? 1 : COUNT(calls)); i++) {
        check_gemm(ctx, &p, calls[i], kernel);
        CHECK(i > 0 || has_words(blasgpu_last_kernel(ctx), "streamed") == on_gpu());
    }
    free_problem(p);
    CHECK_OK(blasgpu_context_destroy(ctx));
}

/* The first has so many slabs that it sums in double. In the second, tiles share a packed A. */
static void streamed_host_operands(void) {
    check_streamed((shape){131, 133, 3001}, "640K", standard_kernel());
    check_streamed(TUNED, "6M", tuned_kernel());
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        brief |= strcmp(argv[i], "--brief") == 0;
        listing |= strcmp(argv[i], "--list") == 0;
    }
    RUN(each_case);
    RUN(scaling_and_conversion);
    RUN(streamed_host_operands);
    if (on_hopper()) {
        CHECK_OK(blasgpu_set_option(NULL, "kernels", "auto"));
        RUN(split_kernel_falling_back);
        RUN(split_kernel_rejecting_its_result);
        RUN(int8_product_with_refused_tiles);
        CHECK_OK(blasgpu_set_option(NULL, "kernels", "sm80"));
        RUN(split_kernel_falling_back);
        RUN(split_kernel_rejecting_its_result);
        CHECK_OK(blasgpu_set_option(NULL, "kernels", "sm86"));
        is_pretending = true;
        RUN(int8_product_with_refused_tiles);
    }
    return finish();
}
