/* A bad argument gives an error that names it, and leaves the output as it was. */
#include "gemm.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The arguments of both routines are held in a descriptor, so that each case is written once. */
typedef blasgpu_status routine(const blasgpu_gemm_desc *);

static blasgpu_status sgemm(const blasgpu_gemm_desc *x) {
    return blasgpu_sgemm(NULL, x->layout, x->transa, x->transb, x->m, x->n, x->k,
                         *(const float *)x->alpha, x->a, x->lda, x->b, x->ldb,
                         *(const float *)x->beta, (float *)x->c, x->ldc);
}

static blasgpu_status gemm_ex(const blasgpu_gemm_desc *x) { return blasgpu_gemm_ex(NULL, x); }

static problem small;
static gemm good; /* a valid call, which each case spoils in one way */
static routine *under_test;

static void check_refused(blasgpu_gemm_desc desc, const char *words) {
    const char *name = under_test == sgemm ? "blasgpu_sgemm: " : "blasgpu_gemm_ex: ";
    if (CHECK_ERROR(under_test(&desc), INVALID_ARGUMENT, words) &&
        !starts_with(blasgpu_last_error(), name))
        FAIL("\"%s\" does not start with \"%s\"", blasgpu_last_error(), name);
    CHECK(is_unchanged(NULL, &good.c));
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
    static const int64_t huge[] = {INT64_MAX, INT64_MAX / 40};
    for (int i = 0; i < COUNT(huge); i++) {
        CHECK_REFUSED(lda, huge[i], "lda");
        CHECK_REFUSED(ldb, huge[i], "ldb");
        CHECK_REFUSED(ldc, huge[i], "ldc");
    }
    blasgpu_gemm_desc desc = gemm_desc(&good);
    desc.m = desc.n = desc.k = desc.lda = desc.ldb = desc.ldc = INT64_C(1) << 32;
    check_refused(desc, "4294967296");
}

static void arguments_of_both_routines(void) {
    routine *const routines[] = {sgemm, gemm_ex};
    for (int i = 0; i < COUNT(routines); i++)
        for (int orientation = 0; orientation < REAL_ORIENTATIONS; orientation++)
            for (place where = HOST; where <= DEVICE; where++) {
                under_test = routines[i];
                good = make_gemm(&small, oriented(dense_call(where), orientation));
                check_enums();
                check_sizes();
                check_null_pointers();
                check_leading_dimensions();
                check_overflow();

                blasgpu_gemm_desc desc = gemm_desc(&good);
                CHECK_OK(under_test(&desc));
                check_output(NULL, &good, &good.c);
                free_gemm(good);
            }
}

static void zero_is_no_default_in_sgemm(void) {
    under_test = sgemm;
    good = make_gemm(&small, dense_call(HOST));
    CHECK_REFUSED(layout, (blasgpu_layout)0, "layout is 0");
    CHECK_REFUSED(transa, (blasgpu_transpose)0, "transa is 0");
    CHECK_REFUSED(transb, (blasgpu_transpose)0, "transb is 0");
    CHECK_REFUSED(lda, 0, "lda is 0");
    CHECK_REFUSED(ldb, 0, "ldb is 0");
    CHECK_REFUSED(ldc, 0, "ldc is 0");
    free_gemm(good);
}

static void arguments_are_checked_before_a_quick_return(void) {
    under_test = sgemm;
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
    free_gemm(good);
}

static void fields_of_the_descriptor(void) {
    under_test = gemm_ex;
    good = make_gemm(&small, dense_call(HOST));
    CHECK_ERROR(blasgpu_gemm_ex(NULL, NULL), INVALID_ARGUMENT, "desc");
    CHECK_REFUSED(size, 0, "size is 0");
    CHECK_REFUSED(size, sizeof(void *), "size is 8");
    CHECK_REFUSED(size, sizeof(blasgpu_gemm_desc) - 1, "size");
    CHECK_REFUSED(size, offsetof(blasgpu_gemm_desc, ldd), "size");
    CHECK_REFUSED(a_type, (blasgpu_type)(BLASGPU_TYPE_U64 + 1), "a_type is 12");
    CHECK_REFUSED(c_type, BLASGPU_TYPE_I32, "c_type is 8"); /* it is the output here */
    CHECK_REFUSED(compute_type, BLASGPU_TYPE_F16, "compute_type is 3");
    CHECK_REFUSED(a_type, (blasgpu_type)99, "a_type is 99");
    CHECK_REFUSED(b_type, (blasgpu_type)99, "b_type is 99");
    CHECK_REFUSED(c_type, (blasgpu_type)99, "c_type is 99");
    CHECK_REFUSED(compute_type, (blasgpu_type)99, "compute_type is 99");

    blasgpu_gemm_desc with_d = gemm_desc(&good), desc;
    with_d.d = good.c.data;
    desc = with_d;
    desc.d_type = (blasgpu_type)99;
    check_refused(desc, "d_type is 99");
    desc.d_type = BLASGPU_TYPE_F16;
    check_refused(desc, "d_type is 3");
    desc = with_d;
    desc.ldd = good.c.ld - 1;
    check_refused(desc, too_short("ldd", good.c.ld));
    desc = with_d;
    desc.c = NULL; /* while beta is not 0 */
    check_refused(desc, "c is NULL");
    free_gemm(good);
}

/* A double output must not silently get single-precision arithmetic. */
static void double_precision_is_refused(void) {
    call how = dense_call(HOST);
    how.c.type = BLASGPU_TYPE_F64;
    gemm g = make_gemm(&small, how);
    blasgpu_gemm_desc desc = gemm_desc(&g);
    desc.alpha = desc.beta = NULL;
    desc.compute_type = BLASGPU_TYPE_F64;
    CHECK_ERROR(blasgpu_gemm_ex(NULL, &desc), NOT_SUPPORTED, "compute_type");
    desc.compute_type = BLASGPU_TYPE_DEFAULT;
    CHECK_ERROR(blasgpu_gemm_ex(NULL, &desc), NOT_SUPPORTED, "compute_type");
    CHECK(is_unchanged(NULL, &g.c));
    free_gemm(g);
}

/* On the GPU, a misaligned access would end CUDA for the whole process. */
static void misaligned_device_addresses(void) {
    under_test = gemm_ex;
    good = make_gemm(&small, padded_call(DEVICE));
    CHECK_REFUSED(a, (char *)good.a.data + 1, "a is");
    CHECK_REFUSED(c, (char *)good.c.data + 2, "c is");
    CHECK_REFUSED(alpha, (char *)good.a.data + 3, "alpha is");
    CHECK_REFUSED(a_type, BLASGPU_TYPE_F64, "a is"); /* A starts at an odd float */
    free_gemm(good);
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
    check_sgemm(NULL, &small, dense_call(HOST), plain_kernel());
    CHECK(starts_with(message, "blasgpu_workspace_size: "));
    CHECK(strcmp(blasgpu_last_error(), message) == 0);
}

int main(void) {
    CHECK(strcmp(blasgpu_last_error(), "") == 0);
    small = random_problem(SMALL, 1);
    RUN(arguments_of_both_routines);
    RUN(zero_is_no_default_in_sgemm);
    RUN(arguments_are_checked_before_a_quick_return);
    RUN(fields_of_the_descriptor);
    RUN(double_precision_is_refused);
    if (on_gpu()) RUN(misaligned_device_addresses);
    RUN(null_results_of_queries);
    RUN(a_message_lasts_until_the_next_failure);
    return finish();
}
