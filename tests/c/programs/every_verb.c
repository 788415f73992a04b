/* Reaches each kernel of the verbs on arrays with little work, for compute-sanitizer, and records
 * them all in a graph. Each array fills its allocation, so a single element too far is an error
 * there. The values are small integers, for which the CPU back end gives the exact results.
 */
#include "check.h"
#include "machine.h"

#include <stdlib.h>
#include <string.h>

enum { VALUES, FLAGS, SORTED, ORDER, PLACES, RUNNING, PUT, BEST, FOUND, UPPER, ARRAYS };

static const blasgpu_type TYPES[ARRAYS] = {
    [VALUES] = BLASGPU_TYPE_F64, [FLAGS] = BLASGPU_TYPE_BOOL, [SORTED] = BLASGPU_TYPE_F64,
    [ORDER] = BLASGPU_TYPE_I64,  [PLACES] = BLASGPU_TYPE_I64, [RUNNING] = BLASGPU_TYPE_F64,
    [PUT] = BLASGPU_TYPE_F64,    [BEST] = BLASGPU_TYPE_I64,   [FOUND] = BLASGPU_TYPE_I64,
    [UPPER] = BLASGPU_TYPE_F64};

static bool is_single;

static blasgpu_type type_of(int array) {
    return is_single && TYPES[array] == BLASGPU_TYPE_F64 ? BLASGPU_TYPE_F32 : TYPES[array];
}

typedef struct {
    int64_t shape[2], strides[2];
    int axis;
} form;

static size_t bytes_of(int array, form f) {
    const int64_t count = f.shape[0] * f.shape[1] / (array == BEST ? f.shape[f.axis] : 1);
    return (size_t)count * (array == FLAGS ? 1 : type_of(array) == BLASGPU_TYPE_F32 ? 4 : 8);
}

static void run_verbs(blasgpu_context *ctx, form f, void *const *data) {
    blasgpu_view v[ARRAYS];
    for (int i = 0; i < ARRAYS; i++)
        v[i] = (blasgpu_view){data[i], type_of(i), 0, 2, f.shape, f.strides};
    const int64_t count = f.shape[0] * f.shape[1], adjacent[] = {1, 1};
    const int64_t kept[] = {f.axis == 0 ? 1 : f.shape[0], f.axis == 0 ? f.shape[1] : 1};
    v[BEST].shape = kept, v[BEST].strides = adjacent;
    v[FOUND].rank = 1, v[FOUND].shape = &count, v[FOUND].strides = adjacent;
    const blasgpu_view first_line = {data[SORTED],     type_of(SORTED),   0, 1,
                                     &f.shape[f.axis], &f.strides[f.axis]};
    double numbers[] = {64, 20};
    const blasgpu_view many = {&numbers[0], BLASGPU_TYPE_F64, 0, 0, NULL, NULL};
    const blasgpu_view few = {&numbers[1], BLASGPU_TYPE_F64, 0, 0, NULL, NULL};
    const int trusted = BLASGPU_INDICES_IN_RANGE;
#define MAP(op, out, ...)                                                                          \
    do {                                                                                           \
        const blasgpu_view *inputs[] = {__VA_ARGS__};                                              \
        CHECK_OK(blasgpu_map(ctx, BLASGPU_##op, COUNT(inputs), inputs, &v[out]));                  \
    } while (0)

    CHECK_OK(blasgpu_random(ctx, BLASGPU_UNIFORM, 5, 0, &v[VALUES]));
    MAP(MULTIPLY, VALUES, &v[VALUES], &many);
    MAP(FLOOR_DIVIDE, VALUES, &v[VALUES], &few);
    CHECK_OK(blasgpu_range(ctx, 0, 1, &v[PUT]));
    MAP(GREATER_EQUAL, FLAGS, &v[PUT], &many);
    MAP(LOGICAL_NOT, FLAGS, &v[FLAGS]);
    MAP(SELECT, VALUES, &v[FLAGS], &few, &v[VALUES]);
    CHECK_OK(blasgpu_sort(ctx, &v[VALUES], f.axis, 0, &v[SORTED], &v[ORDER]));
    CHECK_OK(blasgpu_search(ctx, &first_line, &v[VALUES], 0, &v[PLACES]));
    CHECK_OK(blasgpu_scan(ctx, BLASGPU_SUM, &v[VALUES], f.axis, &v[RUNNING]));
    CHECK_OK(blasgpu_put(ctx, &v[RUNNING], f.axis, &v[PLACES], trusted, &v[PUT]));
    const blasgpu_view *terms[] = {&v[RUNNING]};
    CHECK_OK(blasgpu_reduce(ctx, BLASGPU_INDEX_OF_LARGEST, 1, terms, &v[BEST]));
    CHECK_OK(blasgpu_find(ctx, &v[VALUES], &v[FOUND]));
    CHECK_OK(blasgpu_triangle(ctx, BLASGPU_UPPER, 1, &v[VALUES], &v[UPPER]));
}

static void check_form(form f, bool is_recorded) {
    describe("%d x %d, axis %d", (int)f.shape[0], (int)f.shape[1], f.axis);
    void *device[ARRAYS], *host[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        CHECK_OK(blasgpu_malloc(NULL, &device[i], bytes_of(i, f)));
        host[i] = zeros(bytes_of(i, f), 1);
    }
    blasgpu_context *on_cpu = context_with("backend", "cpu");
    run_verbs(on_cpu, f, host);
    CHECK_OK(blasgpu_context_destroy(on_cpu));

    if (is_recorded) CHECK_OK(blasgpu_capture_begin(NULL));
    run_verbs(NULL, f, device);
    CHECK_KERNEL(NULL, "cuda triangle map");
    if (is_recorded) {
        blasgpu_graph *graph = NULL;
        CHECK_OK(blasgpu_capture_end(NULL, &graph));
        for (int launch = 0; launch < 2; launch++) CHECK_OK(blasgpu_graph_launch(NULL, graph));
        CHECK_OK(blasgpu_synchronize(NULL));
        CHECK_OK(blasgpu_graph_destroy(graph));
    }
    for (int i = 0; i < ARRAYS; i++) {
        void *found = zeros(bytes_of(i, f), 1);
        CHECK_OK(blasgpu_copy(NULL, found, device[i], bytes_of(i, f)));
        if (memcmp(found, host[i], bytes_of(i, f)) != 0) FAIL("array %d differs", i);
        CHECK_OK(blasgpu_free(NULL, device[i]));
        free(found), free(host[i]);
    }
}

/* The longer lines are cut into parts, and sorted in several merges. */
static void along_each_axis(void) {
    for (int axis = 0; axis < 2; axis++) {
        check_form((form){{67, 35}, {35, 1}, axis}, false);
        check_form((form){{2, 16411}, {16411, 1}, axis}, false);
    }
}

static void in_a_graph(void) { check_form((form){{3, 4500}, {4500, 1}, 1}, true); }

static void floats_where_fp64_is_slow(void) {
    CHECK_OK(blasgpu_set_option(NULL, "kernels", "sm86"));
    is_single = true;
    along_each_axis();
}

static void a_check_of_indices_cannot_be_recorded(void) {
    const int64_t one = 1;
    blasgpu_view x = {NULL, BLASGPU_TYPE_I64, 0, 1, &one, &one};
    blasgpu_graph *graph = NULL;
    CHECK_OK(blasgpu_malloc(NULL, &x.data, sizeof one));
    CHECK_OK(blasgpu_capture_begin(NULL));
    CHECK_ERROR(blasgpu_take(NULL, &x, 0, &x, 0, &x), NOT_SUPPORTED, "indices");
    CHECK_OK(blasgpu_capture_end(NULL, &graph));
    CHECK_OK(blasgpu_graph_destroy(graph));
    CHECK_OK(blasgpu_free(NULL, x.data));
}

int main(void) {
    RUN(along_each_axis);
    RUN(in_a_graph);
    RUN(a_check_of_indices_cannot_be_recorded);
    RUN(floats_where_fp64_is_slow);
    return finish();
}
