/* Reports of progress, and the state of the output when one of them stops the call. */
#include "gemm.h"

#include <math.h>

typedef struct {
    double stop_from, last;
    int reports;
} listener;

static blasgpu_context *ctx;
static problem wide;

static int hear(double done, void *data) {
    listener *self = data;
    CHECK(done >= self->last && done <= 1);
    CHECK_ERROR(blasgpu_synchronize(ctx), INVALID_ARGUMENT, "callback");
    self->last = done;
    self->reports++;
    return done >= self->stop_from;
}

/* Doubles make the CPU work in blocks, as the limit makes the GPU work in tiles. */
static gemm make_call(place where) {
    call how = padded_call(where);
    how.c.type = BLASGPU_TYPE_F64;
    return make_gemm(&wide, how);
}

static blasgpu_status run(const gemm *g, listener *heard, double interval) {
    blasgpu_gemm_desc desc = gemm_desc(g);
    CHECK_OK(blasgpu_set_progress(ctx, hear, heard, interval));
    blasgpu_status status = blasgpu_gemm_ex(ctx, &desc);
    CHECK_OK(blasgpu_set_progress(ctx, NULL, NULL, 0));
    return status;
}

static void check_stopped_then_finished(place where) {
    gemm g = make_call(where);
    listener at_once = {.stop_from = 0};
    CHECK_ERROR(run(&g, &at_once, 0), INTERRUPTED, "the output is unchanged");
    CHECK(at_once.reports == 1 && !blasgpu_last_error_changed_output());
    CHECK(is_unchanged(ctx, &g.c));

    listener too_late = {.stop_from = 1};
    CHECK_OK(run(&g, &too_late, 0));
    CHECK(too_late.reports >= 3 && too_late.last == 1);
    check_output(ctx, &g, &g.c);

    listener midway = {.stop_from = 0.4};
    CHECK_ERROR(run(&g, &midway, 0), INTERRUPTED, "the output is partly overwritten");
    CHECK(midway.last < 1 && blasgpu_last_error_changed_output());
    free_matrix(read_operand(ctx, &g.c)); /* the padding is still intact */
    free_gemm(g);
}

static void a_call_can_be_stopped(void) {
    check_stopped_then_finished(HOST);
    check_stopped_then_finished(PINNED);
}

static void a_short_call_makes_no_report(void) {
    gemm g = make_call(HOST);
    listener heard = {.stop_from = 0};
    CHECK_OK(run(&g, &heard, 1e6));
    CHECK(heard.reports == 0);
    check_output(ctx, &g, &g.c);
    free_gemm(g);
}

static void a_bad_interval_is_refused(void) {
    CHECK_ERROR(blasgpu_set_progress(ctx, hear, NULL, -1), INVALID_ARGUMENT, "interval");
    CHECK_ERROR(blasgpu_set_progress(ctx, hear, NULL, NAN), INVALID_ARGUMENT, "interval");
    CHECK(!blasgpu_last_error_changed_output());
}

int main(void) {
    wide = random_problem((shape){2101, 2099, 8}, 1);
    ctx = context_with("memory_limit", "2M");
    RUN(a_call_can_be_stopped);
    RUN(a_short_call_makes_no_report);
    RUN(a_bad_interval_is_refused);
    CHECK_OK(blasgpu_context_destroy(ctx));
    return finish();
}
