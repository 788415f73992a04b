/* A bad argument gives an error that names it, and leaves the output as it was. */
#include "gemm.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static problem small;
static gemm good; /* a valid call, which each case spoils in one way */
static entry under_test;

static void check_refused(blasgpu_gemm_desc desc, const char *words) {
    char name[64] = "blasgpu_gemm_ex: ";
    if (under_test != EXTENDED)
        snprintf(name, sizeof name, "blasgpu_%s%s: ", routine_name(desc.compute_type),
                 under_test == BATCHED ? "_strided_batched" : "");
    if (CHECK_ERROR(call_routine(NULL, under_test, &desc), INVALID_ARGUMENT, words) &&
        !starts_with(blasgpu_last_error(), name))
        FAIL("\"%s\" does not start with \"%s\"", blasgpu_last_error(), name);
    CHECK(is_unchanged(NULL, &good.c) && !blasgpu_last_error_changed_output());
}

#define CHECK_REFUSED(field, value, words)                                                         \
    do {                                                                                           \
        blasgpu_gemm_desc spoiled = gemm_desc(&good);                                              \
        spoiled.field = value;                                                                     \
        check_refused(spoiled, words);                                                             \
    } while (0)

static void check_enums(void) {
    CHECK_REFUSED(layout, (blasgpu_layout)100, "layout is 100");
    CHECK_REFUSED(layout, (blasgpu_layout)BLASGPU_NO_TRANS, "layout is 111");
    CHECK_REFUSED(transa, (blasgpu_transpose)'N', "transa is 78");
    CHECK_REFUSED(transa, (blasgpu_transpose)114, "transa is 114");
    CHECK_REFUSED(transb, (blasgpu_transpose)110, "transb is 110");
    CHECK_REFUSED(transb, (blasgpu_transpose)-1, "transb");
}

static void check_sizes(void) {
    CHECK_REFUSED(m, -1, "m is -1");
    CHECK_REFUSED(n, -2, "n is -2");
    CHECK_REFUSED(k, -3, "k is -3");
    CHECK_REFUSED(k, INT64_MIN, "k is -9223372036854775808");
}

static void check_null_pointers(void) {
    CHECK_REFUSED(a, NULL, "a is NULL");
    CHECK_REFUSED(b, NULL, "b is NULL");
    CHECK_REFUSED(c, NULL, "c is NULL");
    if (under_test == EXTENDED || !is_complex(good.problem->type)) return;
    CHECK_REFUSED(alpha, NULL, "alpha is NULL");
    CHECK_REFUSED(beta, NULL, "beta is NULL");
}

static const char *too_short(const char *name, int64_t least) {
    static char words[80];
    snprintf(words, sizeof words, "%s is %" PRId64 ", but must be at least %" PRId64, name,
             least - 1, least);
    return words;
}

/* The operands are dense, so their leading dimensions are the least allowed. */
static void check_leading_dimensions(void) {
    CHECK_REFUSED(lda, good.a.ld - 1, too_short("lda", good.a.ld));
    CHECK_REFUSED(ldb, good.b.ld - 1, too_short("ldb", good.b.ld));
    CHECK_REFUSED(ldc, good.c.ld - 1, too_short("ldc", good.c.ld));
    CHECK_REFUSED(lda, -good.a.ld, "lda");
    CHECK_REFUSED(ldc, INT64_MIN, "ldc");
}

/* No array can be this long. The second value overflows only when it is counted in bytes. */
static void check_overflow(void) {
    static const int64_t huge[] = {INT64_MAX, INT64_MAX / 20};
    for (int i = 0; i < COUNT(huge); i++) {
        CHECK_REFUSED(lda, huge[i], "lda");
        CHECK_REFUSED(ldb, huge[i], "ldb");
        CHECK_REFUSED(ldc, huge[i], "ldc");
    }
    blasgpu_gemm_desc desc = gemm_desc(&good);
    desc.m = desc.n = desc.k = desc.lda = desc.ldb = desc.ldc = INT64_C(1) << 32;
    check_refused(desc, "4294967296");
}

static const char *batch_words(const char *blas_name, const char *field, int64_t value) {
    static char words[80];
    snprintf(words, sizeof words, "%s is %" PRId64, under_test == BATCHED ? blas_name : field,
             value);
    return words;
}

/* C is dense, and there are three items. */
static void check_batch(void) {
    const int64_t size = good.c.stride, line = good.c.ld;
    const int64_t overlapping[] = {0, 1, -1, line, size - line, size - 1, 1 - size};
    for (int i = 0; i < COUNT(overlapping); i++)
        CHECK_REFUSED(c_batch_stride, overlapping[i],
                      batch_words("stridec", "c_batch_stride", overlapping[i]));
    CHECK_REFUSED(batch_count, -1, batch_words("count", "batch_count", -1));
    CHECK_REFUSED(batch_count, INT64_MAX, "too large");
    CHECK_REFUSED(a_batch_stride, INT64_MAX / 3,
                  under_test == BATCHED ? "stridea" : "a_batch_stride");
    CHECK_REFUSED(b_batch_stride, INT64_MIN, under_test == BATCHED ? "strideb" : "b_batch_stride");
    CHECK_REFUSED(c_batch_stride, INT64_MAX, under_test == BATCHED ? "stridec" : "c_batch_stride");
}

static void check_zero_is_no_default(void) {
    CHECK_REFUSED(layout, (blasgpu_layout)0, "layout is 0");
    CHECK_REFUSED(transa, (blasgpu_transpose)0, "transa is 0");
    CHECK_REFUSED(transb, (blasgpu_transpose)0, "transb is 0");
    CHECK_REFUSED(lda, 0, "lda is 0");
    CHECK_REFUSED(ldb, 0, "ldb is 0");
    CHECK_REFUSED(ldc, 0, "ldc is 0");
}

static void check_routine(blasgpu_type type) {
    problem p = random_batch(type, SMALL, under_test == SINGLE ? 1 : 3, 2);
    for (int orientation = 0; orientation < ORIENTATIONS; orientation++) {
        call how = oriented(dense_call(orientation % 5 ? HOST : DEVICE), orientation);
        how.through = under_test;
        good = make_gemm(&p, how);
        check_enums();
        check_sizes();
        check_null_pointers();
        check_leading_dimensions();
        check_overflow();
        if (under_test != SINGLE) check_batch();
        if (under_test != EXTENDED) check_zero_is_no_default();

        CHECK_OK(run_gemm(NULL, &good));
        check_output(NULL, &good, &good.c);
        free_gemm(good);
    }
    free_problem(p);
}

static void arguments_of_every_routine(void) {
    for (under_test = SINGLE; under_test <= EXTENDED; under_test++)
        for (int i = 0; i < COMPUTE_TYPE_COUNT; i++) check_routine(COMPUTE_TYPES[i]);
}

/* Two items fit side by side within the leading dimension, and a third runs into the first. */
static void interleaved_items_that_meet(void) {
    problem p = random_batch(BLASGPU_TYPE_F64, SMALL, 2, 3);
    call how = dense_call(HOST);
    how.c.interleaved = true;
    under_test = BATCHED;
    good = make_gemm(&p, how);
    CHECK_REFUSED(batch_count, 3, "stridec is 37");
    CHECK_REFUSED(ldc, good.c.ld - 1, "stridec is 37");
    free_gemm(good);
    free_problem(p);
}

static void arguments_are_checked_before_a_quick_return(void) {
    under_test = SINGLE;
    call how = dense_call(HOST);
    how.alpha = 0;
    how.beta = 1;
    good = make_gemm(&small, how);
    check_leading_dimensions();
    blasgpu_gemm_desc desc = gemm_desc(&good);
    desc.m = 2;
    desc.n = 0;
    desc.lda = 1;
    check_refused(desc, too_short("lda", 2));
    under_test = BATCHED;
    desc.n = small.n;
    desc.batch_count = 0;
    check_refused(desc, too_short("lda", 2));
    free_gemm(good);
}

static void fields_of_the_descriptor(void) {
    under_test = EXTENDED;
    good = make_gemm(&small, dense_call(HOST));
    CHECK_ERROR(blasgpu_gemm_ex(NULL, NULL), INVALID_ARGUMENT, "desc");
    CHECK_REFUSED(size, 0, "size is 0");
    CHECK_REFUSED(size, sizeof(void *), "size is 8");
    CHECK_REFUSED(size, sizeof(blasgpu_gemm_desc) - 1, "size");
    CHECK_REFUSED(size, offsetof(blasgpu_gemm_desc, ldd), "size");
    CHECK_REFUSED(a_type, (blasgpu_type)(BLASGPU_TYPE_BOOL + 1), "a_type is 16");
    CHECK_REFUSED(c_type, BLASGPU_TYPE_I32, "c_type is 8"); /* it is the output here */
    CHECK_REFUSED(compute_type, BLASGPU_TYPE_I8, "compute_type is 4");
    CHECK_REFUSED(a_type, (blasgpu_type)99, "a_type is 99");
    CHECK_REFUSED(b_type, (blasgpu_type)99, "b_type is 99");
    CHECK_REFUSED(c_type, (blasgpu_type)99, "c_type is 99");
    CHECK_REFUSED(compute_type, (blasgpu_type)99, "compute_type is 99");

    blasgpu_gemm_desc with_d = gemm_desc(&good), desc;
    with_d.d = good.c.data;
    desc = with_d;
    desc.d_type = (blasgpu_type)99;
    check_refused(desc, "d_type is 99");
    desc.d_type = BLASGPU_TYPE_U16;
    check_refused(desc, "d_type is 7");
    desc = with_d;
    desc.ldd = good.c.ld - 1;
    check_refused(desc, too_short("ldd", good.c.ld));
    desc = with_d;
    desc.batch_count = 2;
    check_refused(desc, "d_batch_stride is 0");
    desc = with_d;
    desc.c = NULL; /* while beta is not 0 */
    check_refused(desc, "c is NULL");
    free_gemm(good);
}

static void nothing_is_converted_from_complex_to_real(void) {
    under_test = EXTENDED;
    for (int i = 0; i < COMPUTE_TYPE_COUNT; i++) {
        problem p = random_batch(COMPUTE_TYPES[i], SMALL, 1, 4);
        good = make_gemm(&p, dense_call(HOST));
        if (is_complex(p.type)) {
            CHECK_REFUSED(c_type, BLASGPU_TYPE_F32, "c_type is 1");
        } else {
            CHECK_REFUSED(a_type, BLASGPU_TYPE_COMPLEX_F32, "a_type is 13");
            CHECK_REFUSED(b_type, BLASGPU_TYPE_COMPLEX_F64, "b_type is 14");
            CHECK_REFUSED(c_type, BLASGPU_TYPE_COMPLEX_F32, "c_type is 13");
        }
        CHECK(has_words(blasgpu_last_error(), "complex"));
        free_gemm(good);
        free_problem(p);
    }
}

/* On the GPU, a misaligned access would end CUDA for the whole process. */
static void misaligned_device_addresses(void) {
    under_test = EXTENDED;
    for (int i = 0; i < COMPUTE_TYPE_COUNT; i++) {
        problem p = random_batch(COMPUTE_TYPES[i], SMALL, 1, 5);
        good = make_gemm(&p, padded_call(DEVICE));
        const size_t half_a_part = size_of(p.type) / (is_complex(p.type) ? 4 : 2);
        CHECK_REFUSED(a, (char *)good.a.data + 1, "a is");
        CHECK_REFUSED(c, (char *)good.c.data + half_a_part, "c is");
        CHECK_REFUSED(alpha, (char *)good.b.data + half_a_part, "alpha is");
        /* A starts at an odd element. */
        if (size_of(p.type) < 8) CHECK_REFUSED(a_type, BLASGPU_TYPE_F64, "a is");
        free_gemm(good);
        free_problem(p);
    }
}

static void null_results_of_queries(void) {
    const char *text;
    CHECK_ERROR(blasgpu_context_create(NULL), INVALID_ARGUMENT, "ctx");
    CHECK_ERROR(blasgpu_get_stream(NULL, NULL), INVALID_ARGUMENT, "stream");
    CHECK_ERROR(blasgpu_set_option(NULL, NULL, "1"), INVALID_ARGUMENT, "name");
    CHECK_ERROR(blasgpu_set_option(NULL, "log", NULL), INVALID_ARGUMENT, "value");
    CHECK_ERROR(blasgpu_get_option(NULL, NULL, &text), INVALID_ARGUMENT, "name");
    CHECK_ERROR(blasgpu_get_option(NULL, "log", NULL), INVALID_ARGUMENT, "value");
    CHECK_ERROR(blasgpu_last_fallback(NULL, NULL), INVALID_ARGUMENT, "share");
    CHECK_ERROR(blasgpu_workspace_size(NULL, NULL), INVALID_ARGUMENT, "bytes");
    CHECK_ERROR(blasgpu_get_info(NULL, NULL), INVALID_ARGUMENT, "info");
    CHECK_ERROR(blasgpu_get_device_info(0, NULL), INVALID_ARGUMENT, "info");
    CHECK_ERROR(blasgpu_get_opencl_info(NULL), INVALID_ARGUMENT, "info");
    CHECK_ERROR(blasgpu_get_opencl_info(&(blasgpu_opencl_info){0}), INVALID_ARGUMENT, "size");
    CHECK_ERROR(blasgpu_get_opencl_device_info(0, NULL), INVALID_ARGUMENT, "info");
    CHECK_ERROR(blasgpu_malloc(NULL, NULL, 8), INVALID_ARGUMENT, "pointer");
    CHECK_ERROR(blasgpu_malloc_pinned(NULL, NULL, 8), INVALID_ARGUMENT, "pointer");
    CHECK_ERROR(blasgpu_last_transfer(NULL, NULL), INVALID_ARGUMENT, "info");
    CHECK_ERROR(blasgpu_last_transfer(NULL, &(blasgpu_transfer_info){0}), INVALID_ARGUMENT, "size");
    CHECK_ERROR(blasgpu_pointer_device(&text, NULL), INVALID_ARGUMENT, "device");
    CHECK_ERROR(blasgpu_copy(NULL, NULL, &text, 1), INVALID_ARGUMENT, "destination");
    CHECK_ERROR(blasgpu_copy(NULL, &text, NULL, 1), INVALID_ARGUMENT, "source");

    blasgpu_info info = {.size = 0};
    CHECK_ERROR(blasgpu_get_info(NULL, &info), INVALID_ARGUMENT, "size");
    CHECK(info.backend == NULL);
}

static void a_message_lasts_until_the_next_failure(void) {
    CHECK_ERROR(blasgpu_workspace_size(NULL, NULL), INVALID_ARGUMENT, "bytes");
    const char *message = blasgpu_last_error();
    check_gemm(NULL, &small, dense_call(HOST), standard_kernel());
    CHECK(starts_with(message, "blasgpu_workspace_size: "));
    CHECK(strcmp(blasgpu_last_error(), message) == 0);
}

int main(void) {
    CHECK(strcmp(blasgpu_last_error(), "") == 0);
    small = random_problem(SMALL, 1);
    RUN(arguments_of_every_routine);
    RUN(interleaved_items_that_meet);
    RUN(arguments_are_checked_before_a_quick_return);
    RUN(fields_of_the_descriptor);
    RUN(nothing_is_converted_from_complex_to_real);
    if (on_gpu()) RUN(misaligned_device_addresses);
    RUN(null_results_of_queries);
    RUN(a_message_lasts_until_the_next_failure);
    return finish();
}
