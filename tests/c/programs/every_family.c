/* Reaches each family of kernels behind levels 1 to 3 with little work, for compute-sanitizer. Each
 * operand fills its allocation, so a single element too far is an error there. The values are small
 * integers, for which the CPU back end gives the exact results.
 *
 * racecheck is far slower than memcheck. For it, the argument --brief leaves out the largest sizes.
 */
#include "check.h"
#include "machine.h"
#include "number.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
typedef enum {
    AXPY, SWAP, DOT, NRM2, AXPY_DOT, AXPY_NRM2, IAMAX,
    GEMV, GEMV_DOT, GBMV, HEMV, HBMV, SPMV, TRMV, GER, SPR, TRSV, TBSV, TPSV,
    OMATCOPY, SYMM, SYRK, TRMM, TRSM
} routine;
/* clang-format on */

/* All is column-major, without padding. The last array, c, is the output. A fused routine
 * has its result in r. */
typedef struct {
    routine routine;
    blasgpu_uplo uplo;
    blasgpu_transpose trans;
    int64_t m, n, k;
} task;

#define DEFINE_CALL(T, TWO, TWO_AT, DOT_NAME, NRM2_NAME, HEMV_NAME, HBMV_NAME, GER_NAME)           \
    static blasgpu_status call_##T(blasgpu_context *x, task t, void *a, void *b, void *c,          \
                                   void *r) {                                                      \
        const blasgpu_layout by = BLASGPU_COL_MAJOR;                                               \
        const blasgpu_diag diag = t.n % 2 ? BLASGPU_NON_UNIT : BLASGPU_UNIT;                       \
        const blasgpu_side left = BLASGPU_LEFT;                                                    \
        const int64_t m = t.m, n = t.n, k = t.k;                                                   \
        const bool plain = t.trans == BLASGPU_NO_TRANS;                                            \
        switch (t.routine) {                                                                       \
        case AXPY: return blasgpu_##T##axpy(x, n, TWO, a, 1, c, plain ? 1 : -1);                   \
        case SWAP: return blasgpu_##T##swap(x, n, a, 1, c, plain ? 1 : -1);                        \
        case DOT: return blasgpu_##DOT_NAME(x, n, a, 1, b, plain ? 1 : -1, c);                     \
        case NRM2: return blasgpu_##NRM2_NAME(x, n, a, 1, c);                                      \
        case AXPY_DOT:                                                                             \
            return blasgpu_##T##axpy_dot(x, n, TWO_AT, a, 1, c, 1, plain ? c : b, 1, r);           \
        case AXPY_NRM2: return blasgpu_##T##axpy_nrm2(x, n, TWO_AT, a, 1, c, plain ? 1 : -1, r);   \
        case IAMAX: return blasgpu_i##T##amax(x, n, a, 1, c);                                      \
        case GEMV: return blasgpu_##T##gemv(x, by, t.trans, m, n, TWO, a, m, b, 1, TWO, c, 1);     \
        case GEMV_DOT:                                                                             \
            return blasgpu_##T##gemv_dot(x, by, t.trans, m, n, TWO_AT, a, m, b, 1, TWO_AT, c, 1,   \
                                         c, 1, r);                                                 \
        case GBMV:                                                                                 \
            return blasgpu_##T##gbmv(x, by, t.trans, m, n, k, 2, TWO, a, k + 3, b, 1, TWO, c, 1);  \
        case HEMV: return blasgpu_##HEMV_NAME(x, by, t.uplo, n, TWO, a, n, b, 1, TWO, c, 1);       \
        case HBMV:                                                                                 \
            return blasgpu_##HBMV_NAME(x, by, t.uplo, n, k, TWO, a, k + 1, b, 1, TWO, c, 1);       \
        case SPMV: return blasgpu_##T##spmv(x, by, t.uplo, n, TWO, a, b, 1, TWO, c, 1);            \
        case TRMV: return blasgpu_##T##trmv(x, by, t.uplo, t.trans, diag, n, a, n, c, 1);          \
        case GER: return blasgpu_##GER_NAME(x, by, m, n, TWO, a, 1, b, 1, c, m);                   \
        case SPR: return blasgpu_##T##spr(x, by, t.uplo, n, TWO, a, 1, c);                         \
        case TRSV: return blasgpu_##T##trsv(x, by, t.uplo, t.trans, diag, n, a, n, c, 1);          \
        case TBSV: return blasgpu_##T##tbsv(x, by, t.uplo, t.trans, diag, n, k, a, k + 1, c, 1);   \
        case TPSV: return blasgpu_##T##tpsv(x, by, t.uplo, t.trans, diag, n, a, c, 1);             \
        case OMATCOPY:                                                                             \
            return blasgpu_##T##omatcopy(x, by, t.trans, m, n, TWO, a, m, c, plain ? m : n);       \
        case SYMM:                                                                                 \
            return blasgpu_##T##symm(x, by, left, t.uplo, m, n, TWO, a, m, b, m, TWO, c, m);       \
        case SYRK:                                                                                 \
            return blasgpu_##T##syrk(x, by, t.uplo, t.trans, n, m, TWO, a, plain ? n : m, TWO, c,  \
                                     n);                                                           \
        case TRMM:                                                                                 \
            return blasgpu_##T##trmm(x, by, left, t.uplo, t.trans, diag, m, n, TWO, a, m, c, m);   \
        default:                                                                                   \
            return blasgpu_##T##trsm(x, by, left, t.uplo, t.trans, diag, m, n, TWO, a, m, c, m);   \
        }                                                                                          \
    }

static const float SINGLE_TWO[] = {2, 0};
static const double DOUBLE_TWO[] = {2, 0};

DEFINE_CALL(s, 2, SINGLE_TWO, sdot, snrm2, ssymv, ssbmv, sger)
DEFINE_CALL(d, 2, DOUBLE_TWO, ddot, dnrm2, dsymv, dsbmv, dger)
DEFINE_CALL(c, SINGLE_TWO, SINGLE_TWO, cdotc, scnrm2, chemv, chbmv, cgerc)
DEFINE_CALL(z, DOUBLE_TWO, DOUBLE_TWO, zdotc, dznrm2, zhemv, zhbmv, zgerc)

static const struct {
    blasgpu_type type, real_type;
    blasgpu_status (*call)(blasgpu_context *, task, void *, void *, void *, void *);
} TYPES[] = {{BLASGPU_TYPE_F32, BLASGPU_TYPE_F32, call_s},
             {BLASGPU_TYPE_F64, BLASGPU_TYPE_F64, call_d},
             {BLASGPU_TYPE_COMPLEX_F32, BLASGPU_TYPE_F32, call_c},
             {BLASGPU_TYPE_COMPLEX_F64, BLASGPU_TYPE_F64, call_z}};

typedef struct {
    int64_t a, b, c;
} lengths;

static lengths lengths_of(task t) {
    const int64_t m = t.m, n = t.n, packed = n * (n + 1) / 2, band = (t.k + 1) * n;
    const int64_t in = t.trans == BLASGPU_NO_TRANS ? n : m, out = m + n - in;
    const lengths all[] = {[AXPY] = {n, 0, n},
                           [SWAP] = {n, 0, n},
                           [DOT] = {n, n, 1},
                           [NRM2] = {n, 0, 1},
                           [AXPY_DOT] = {n, n, n},
                           [AXPY_NRM2] = {n, 0, n},
                           [IAMAX] = {n, 0, 1},
                           [GEMV] = {m * n, in, out},
                           [GEMV_DOT] = {m * n, in, out},
                           [GBMV] = {band + 2 * n, in, out},
                           [HEMV] = {n * n, n, n},
                           [HBMV] = {band, n, n},
                           [SPMV] = {packed, n, n},
                           [TRMV] = {n * n, 0, n},
                           [GER] = {m, n, m * n},
                           [SPR] = {n, 0, packed},
                           [TRSV] = {n * n, 0, n},
                           [TBSV] = {band, 0, n},
                           [TPSV] = {packed, 0, n},
                           [OMATCOPY] = {m * n, 0, m * n},
                           [SYMM] = {m * m, m * n, m * n},
                           [SYRK] = {m * n, 0, n * n},
                           [TRMM] = {m * m, 0, m * n},
                           [TRSM] = {m * m, 0, m * n}};
    return all[t.routine];
}

typedef struct {
    char *host;
    void *device;
    size_t bytes;
} array;

static array make_array(blasgpu_type type, int64_t length, bool all_ones) {
    array x = {zeros(length, size_of(type)), NULL, (size_t)length * size_of(type)};
    for (size_t at = 0; at < x.bytes; at += size_of(type)) {
        const int bits = all_ones ? 0 : rand();
        store(type, x.host + at, all_ones ? 1 : make_number(bits % 5 - 2, bits / 5 % 5 - 2));
    }
    CHECK_OK(blasgpu_malloc(NULL, &x.device, x.bytes));
    CHECK_OK(blasgpu_copy(NULL, x.device, x.host, x.bytes));
    return x;
}

static void free_array(array x) {
    CHECK_OK(blasgpu_free(NULL, x.device));
    free(x.host);
}

static void check_same(blasgpu_type type, array x, double tolerance) {
    char *got = zeros((int64_t)x.bytes, 1);
    CHECK_OK(blasgpu_copy(NULL, got, x.device, x.bytes));
    for (size_t at = 0; at < x.bytes; at += size_of(type)) {
        if (memcmp(got + at, x.host + at, size_of(type)) == 0) continue;
        const number expected = load(type, x.host + at);
        /* A norm is rounded, and a zero may have either sign. */
        if (type != BLASGPU_TYPE_I64 &&
            cabs(load(type, got + at) - expected) <= tolerance * cabs(expected))
            continue;
        FAIL("element %zu is wrong, from %s", at / size_of(type), blasgpu_last_kernel(NULL));
        break;
    }
    free(got);
}

static blasgpu_context *on_cpu;
static bool brief;

static void check_task(task t, int which) {
    const blasgpu_type type = TYPES[which].type;
    const blasgpu_type output = t.routine == IAMAX  ? BLASGPU_TYPE_I64
                                : t.routine == NRM2 ? TYPES[which].real_type
                                                    : type;
    const lengths length = lengths_of(t);
    describe("routine %d, type %d, uplo %d, trans %d, m %d, n %d, k %d", t.routine, type, t.uplo,
             t.trans, (int)t.m, (int)t.n, (int)t.k);

    /* A triangle of ones keeps the solution in small integers. */
    const bool solves = (t.routine >= TRSV && t.routine <= TPSV) || t.routine == TRSM;
    const array a = make_array(type, length.a, solves), b = make_array(type, length.b, false);
    const array c = make_array(output, length.c, false);
    const bool is_fused = t.routine == AXPY_DOT || t.routine == AXPY_NRM2 || t.routine == GEMV_DOT;
    const blasgpu_type total = t.routine == AXPY_NRM2 ? TYPES[which].real_type : type;
    const array r = make_array(total, is_fused, false);
    CHECK_OK(TYPES[which].call(NULL, t, a.device, b.device, c.device, r.device));
    CHECK_KERNEL(NULL, on_gpu() ? "cuda " : "cpu ");
    CHECK(has_words(blasgpu_last_kernel(NULL), "fused") == (is_fused && on_gpu()));
    CHECK_OK(TYPES[which].call(on_cpu, t, a.host, b.host, c.host, r.host));
    check_same(output, c, 1e-6);
    check_same(total, r, 1e-4); /* its sum may leave the integers that a float holds */
    free_array(r);
    free_array(a);
    free_array(b);
    free_array(c);
}

/* Each routine meets each size in each type. The triangle and the transpose take turns. */
static void check_routines(routine first, routine last, int64_t m, int64_t n, int64_t k) {
    for (routine r = first; r <= last; r++)
        for (int which = 0; which < COUNT(TYPES); which++) {
            const int64_t turn = which + n;
            const blasgpu_uplo uplo = turn & 2 ? BLASGPU_UPPER : BLASGPU_LOWER;
            check_task((task){r, uplo, turn & 1 ? BLASGPU_TRANS : BLASGPU_NO_TRANS, m, n, k},
                       which);
        }
}

static void level_1(void) {
    check_routines(AXPY, IAMAX, 0, 3, 0);
    check_routines(AXPY, IAMAX, 0, 20002, 0);
    if (!brief) check_routines(AXPY, IAMAX, 0, 300001, 0);
}

static void level_2(void) {
    check_routines(GEMV, TPSV, 5, 7, 9);
    check_routines(GEMV, TPSV, 197, 262, 70);
    check_routines(GEMV, GBMV, 3, 2049, 1);
    check_routines(GEMV, GBMV, 2049, 2, 5);
    check_routines(GBMV, GBMV, 1501, 1500, 2);
    check_routines(HBMV, HBMV, 0, 1501, 4);
    check_routines(TBSV, TBSV, 0, 1501, 4);
    if (!brief) check_routines(GEMV, TPSV, 1027, 1101, 300);
    /* Symmetric matrices of these sizes are read once, in small tiles and in large ones. */
    check_task((task){HEMV, BLASGPU_UPPER, BLASGPU_NO_TRANS, 0, 2051, 0}, 1);
    check_task((task){HEMV, BLASGPU_LOWER, BLASGPU_NO_TRANS, 0, 2947, 0}, 3);
    if (!brief) check_routines(SPMV, SPMV, 0, 5891, 0);
}

static void level_3(void) {
    check_routines(OMATCOPY, TRSM, 7, 5, 0);
    check_routines(OMATCOPY, TRSM, 135, 130, 0);
    check_routines(TRSM, TRSM, 19, 4231, 0); /* two right-hand sides for each lane */
    /* From here on, Hopper's kernels serve. */
    if (brief)
        check_task((task){SYRK, BLASGPU_LOWER, BLASGPU_NO_TRANS, 1025, 1027, 0}, 0);
    else
        check_routines(SYMM, TRSM, 1031, 1027, 0);
}

/* D is transposed against A, and B is one row. With two types, it is another kernel. */
static void check_elementwise(blasgpu_type a_type, blasgpu_type type, int64_t rows, int64_t cols) {
    describe("types %d and %d, %d x %d", a_type, type, (int)rows, (int)cols);
    const blasgpu_elementwise_desc desc = {
        .size = sizeof desc,
        .op = BLASGPU_MULTIPLY,
        .a_type = a_type,
        .b_type = type,
        .d_type = type,
        .dimensions = 3,
        .shape = {2, rows, cols},
        .a_strides = {rows * cols, 1, rows},
        .b_strides = {0, 0, 1},
        .d_strides = {rows * cols, cols, 1},
    };
    const array a = make_array(a_type, 2 * rows * cols, false), b = make_array(type, cols, false);
    const array d = make_array(type, 2 * rows * cols, false);
    CHECK_OK(blasgpu_elementwise(NULL, &desc, NULL, a.device, NULL, b.device, d.device));
    CHECK_KERNEL(NULL, on_gpu() ? "cuda elementwise map" : "cpu ");
    CHECK_OK(blasgpu_elementwise(on_cpu, &desc, NULL, a.host, NULL, b.host, d.host));
    check_same(type, d, 0);
    free_array(a);
    free_array(b);
    free_array(d);
}

static void elementwise(void) {
    for (int which = 0; which < COUNT(TYPES); which++) {
        check_elementwise(TYPES[which].type, TYPES[which].type, 67, 35);
        check_elementwise(TYPES[which].type, TYPES[which].type, 1, 2051);
        check_elementwise(BLASGPU_TYPE_F16, TYPES[which].type, 131, 3);
    }
}

/* Along each axis in turn, and long enough to be cut into parts. */
static void check_sums(blasgpu_type type, int64_t rows, int64_t cols) {
    const array x = make_array(type, rows * cols, false);
    const int64_t shape[] = {rows, cols}, strides[] = {cols, 1}, packed[] = {1, 1};
    for (int axis = 0; axis < 2; axis++) {
        describe("type %d, %d x %d, axis %d", type, (int)rows, (int)cols, axis);
        const int64_t kept[] = {axis == 0 ? 1 : rows, axis == 0 ? cols : 1};
        const array sums = make_array(type, kept[0] * kept[1], false);
        blasgpu_view in = {x.device, type, 0, 2, shape, strides};
        blasgpu_view out = {sums.device, type, 0, 2, kept, packed};
        const blasgpu_view *inputs[] = {&in};
        CHECK_OK(blasgpu_reduce(NULL, BLASGPU_SUM, 1, inputs, &out));
        CHECK_KERNEL(NULL, on_gpu() ? "cuda reduce reduce" : "cpu ");
        in.data = x.host, out.data = sums.host;
        CHECK_OK(blasgpu_reduce(on_cpu, BLASGPU_SUM, 1, inputs, &out));
        check_same(type, sums, 0);
        free_array(sums);
    }
    free_array(x);
}

static void reductions(void) {
    check_sums(BLASGPU_TYPE_F32, 67, 35);
    check_sums(BLASGPU_TYPE_COMPLEX_F64, 3, 9001);
}

int main(int argc, char **argv) {
    brief = argc > 1 && strcmp(argv[1], "--brief") == 0;
    on_cpu = context_with("backend", "cpu");
    RUN(level_1);
    RUN(level_2);
    RUN(level_3);
    RUN(elementwise);
    RUN(reductions);
    CHECK_OK(blasgpu_context_destroy(on_cpu));
    return finish();
}
