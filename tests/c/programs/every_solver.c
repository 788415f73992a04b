/* Reaches each of the solvers' kernels with little work, for compute-sanitizer. Each operand fills
 * its allocation. The matrices have a heavy diagonal, and each solution is all ones.
 *
 * For racecheck, the argument --brief leaves out the tallest matrix, and one layout of each type.
 */
#include "check.h"
#include "machine.h"
#include "number.h"

#include <stdlib.h>
#include <string.h>

typedef enum { GESV, POSV, GELS, GETRF } routine;

typedef struct {
    routine routine;
    int64_t m, n, count;
} task;

#define DEFINE_CALL(T)                                                                             \
    static blasgpu_status call_##T(blasgpu_context *x, task t, blasgpu_layout by, void *a,         \
                                   void *b, int64_t *ipiv, int64_t *info) {                        \
        const int64_t m = t.m, n = t.n, lda = by == BLASGPU_COL_MAJOR ? m : n;                     \
        const int64_t ldb = by == BLASGPU_COL_MAJOR ? m : 1;                                       \
        switch (t.routine) {                                                                       \
        case GESV:                                                                                 \
            return blasgpu_##T##gesv_strided_batched(x, by, n, 1, a, n, n * n, ipiv, n, b, ldb, n, \
                                                     t.count, info);                               \
        case POSV:                                                                                 \
            return blasgpu_##T##posv_strided_batched(x, by, BLASGPU_LOWER, n, 1, a, n, n * n, b,   \
                                                     ldb, n, t.count, info);                       \
        case GELS:                                                                                 \
            return blasgpu_##T##gels(x, by, BLASGPU_NO_TRANS, m, n, 1, a, lda, b, ldb, info);      \
        default: return blasgpu_##T##getrf(x, by, m, n, a, lda, ipiv, info);                       \
        }                                                                                          \
    }

DEFINE_CALL(s)
DEFINE_CALL(d)
DEFINE_CALL(c)
DEFINE_CALL(z)

static const struct {
    blasgpu_type type;
    blasgpu_status (*call)(blasgpu_context *, task, blasgpu_layout, void *, void *, int64_t *,
                           int64_t *);
} TYPES[] = {{BLASGPU_TYPE_F32, call_s},
             {BLASGPU_TYPE_F64, call_d},
             {BLASGPU_TYPE_COMPLEX_F32, call_c},
             {BLASGPU_TYPE_COMPLEX_F64, call_z}};

static bool brief;

/* Without symmetry to keep, the heavy elements move down, so that LU has to swap. */
static int64_t heavy_row(task t, int64_t col) {
    return t.routine == POSV ? col : (col + t.m - t.n / 2) % t.m;
}

static double element(task t, int64_t row, int64_t col) {
    return row == heavy_row(t, col) ? 4.0 * (double)t.m : (double)((row + col) % 3 - 1);
}

static void *uploaded(const void *values, size_t bytes) {
    void *copy = NULL;
    CHECK_OK(blasgpu_malloc(NULL, &copy, bytes));
    CHECK_OK(blasgpu_copy(NULL, copy, values, bytes));
    return copy;
}

static void check_one(blasgpu_context *ctx, task t, int which, blasgpu_layout by) {
    describe("routine %d, %d x %d, type %d, layout %d", t.routine, (int)t.m, (int)t.n, which, by);
    const blasgpu_type type = TYPES[which].type;
    const size_t size = size_of(type);
    const int64_t rows = t.count * t.m;
    char *a = zeros(rows * t.n, size), *b = zeros(rows, size);
    int64_t *ipiv = zeros(t.count * t.n, 8), *info = zeros(t.count, 8);
    for (int64_t i = 0; i < rows; i++) {
        const int64_t row = i % t.m, first = (i - row) * t.n;
        double sum = 0;
        for (int64_t col = 0; col < t.n; col++) {
            const int64_t at = by == BLASGPU_COL_MAJOR ? col * t.m + row : row * t.n + col;
            store(type, a + (first + at) * size, element(t, row, col));
            sum += element(t, row, col);
        }
        store(type, b + i * size, sum);
    }

    void *on_device[] = {uploaded(a, rows * t.n * size), uploaded(b, rows * size),
                         uploaded(ipiv, t.count * t.n * 8), uploaded(info, t.count * 8)};
    CHECK_OK(TYPES[which].call(ctx, t, by, on_device[0], on_device[1], on_device[2], on_device[3]));
    CHECK_KERNEL(ctx, on_gpu() ? "cuda " : "cpu ");
    CHECK_OK(blasgpu_copy(ctx, b, on_device[1], rows * size));
    CHECK_OK(blasgpu_copy(ctx, ipiv, on_device[2], t.count * t.n * 8));
    CHECK_OK(blasgpu_copy(ctx, info, on_device[3], t.count * 8));
    for (int64_t i = 0; i < t.count * t.n; i++) {
        const bool is_right = t.routine == GETRF
                                  ? i >= t.n / 2 || ipiv[i] == heavy_row(t, i) + 1
                                  : cabs(load(type, b + i * size) - 1) < 200 * roundoff(type);
        if (!CHECK(is_right && info[i / t.n] == 0)) break;
    }
    for (int i = 0; i < COUNT(on_device); i++) CHECK_OK(blasgpu_free(NULL, on_device[i]));
    free(a), free(b), free(ipiv), free(info);
}

static void check(blasgpu_context *ctx, task t) {
    for (int which = 0; which < COUNT(TYPES); which++) {
        if (!brief || which % 2) check_one(ctx, t, which, BLASGPU_COL_MAJOR);
        if (!brief || which % 2 == 0) check_one(ctx, t, which, BLASGPU_ROW_MAJOR);
    }
}

static void batches(void) {
    const int64_t orders[] = {3, 7, 13, 32, 41};
    for (int i = 0; i < COUNT(orders); i++) {
        check(NULL, (task){GESV, orders[i], orders[i], 5});
        check(NULL, (task){POSV, orders[i], orders[i], 5});
    }
}

/* Hopper shares a strip within a cluster, and under `portable` within a grid. */
static void shared_strips(void) {
    blasgpu_context *portable = context_with("kernels", "portable");
    check(NULL, (task){GESV, 139, 139, 1});
    check(NULL, (task){POSV, 139, 139, 1});
    for (routine r = GELS; r <= GETRF; r++) {
        check(NULL, (task){r, 301, 35, 1});
        check(portable, (task){r, 601, 9, 1});
        if (!brief) check(NULL, (task){r, 400001, 9, 1});
    }
    CHECK_OK(blasgpu_context_destroy(portable));
}

int main(int argc, char **argv) {
    brief = argc > 1 && strcmp(argv[1], "--brief") == 0;
    RUN(batches);
    RUN(shared_strips);
    return finish();
}
