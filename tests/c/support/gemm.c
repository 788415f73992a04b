#include "gemm.h"

#include <inttypes.h>

call dense_call(place where) {
    storage dense = {.place = where};
    return (call){
        BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, 1.5f, -0.75f, dense, dense, dense};
}

call padded_call(place where) {
    call how = dense_call(where);
    how.a = (storage){.place = where, .padding = 2, .before = 65, .after = 1024};
    how.b = (storage){.place = where, .padding = 5, .before = 66, .after = 1024};
    how.c = (storage){.place = where, .padding = 11, .before = 1027, .after = 1024};
    return how;
}

call oriented(call how, int orientation) {
    static const char *const names[ORIENTATIONS] = {"cNN", "cNT", "cTN", "cTT", "rNN", "rNT",
                                                    "rTN", "rTT", "cNC", "cCN", "cTC", "cCT",
                                                    "cCC", "rNC", "rCN", "rTC", "rCT", "rCC"};
    static const blasgpu_transpose flags[] = {
        ['N'] = BLASGPU_NO_TRANS, ['T'] = BLASGPU_TRANS, ['C'] = BLASGPU_CONJ_TRANS};
    const char *name = names[orientation];
    how.layout = name[0] == 'r' ? BLASGPU_ROW_MAJOR : BLASGPU_COL_MAJOR;
    how.transa = flags[(int)name[1]];
    how.transb = flags[(int)name[2]];
    return how;
}

call placed(call how, int placement) {
    how.a.place = placement & 1 ? DEVICE : HOST;
    how.b.place = placement & 2 ? DEVICE : HOST;
    how.c.place = placement & 4 ? DEVICE : HOST;
    return how;
}

static bool by_rows(blasgpu_layout layout, blasgpu_transpose transpose) {
    return (layout == BLASGPU_ROW_MAJOR) == (transpose == BLASGPU_NO_TRANS);
}

static const char *place_name(storage how) {
    static const char *const names[] = {"host", "device", "read-only", "pinned"};
    return names[how.place];
}

gemm make_gemm(const problem *p, call how) {
    describe("%" PRId64 " x %" PRId64 " x %" PRId64 ", %s-major %c%c, alpha %g, beta %g, "
             "A %s +%d, B %s +%d, C %s +%d, types %d %d %d",
             p->m, p->n, p->k, how.layout == BLASGPU_ROW_MAJOR ? "row" : "column",
             "NTC"[how.transa - BLASGPU_NO_TRANS], "NTC"[how.transb - BLASGPU_NO_TRANS], how.alpha,
             how.beta, place_name(how.a), how.a.before, place_name(how.b), how.b.before,
             place_name(how.c), how.c.before, how.a.type, how.b.type, how.c.type);
    return (gemm){p, how, make_operand(p->a, by_rows(how.layout, how.transa), how.a, INPUT),
                  make_operand(p->b, by_rows(how.layout, how.transb), how.b, INPUT),
                  make_operand(p->c, by_rows(how.layout, BLASGPU_NO_TRANS), how.c, OUTPUT)};
}

void free_gemm(gemm g) {
    free_operand(g.a);
    free_operand(g.b);
    free_operand(g.c);
}

blasgpu_status run_sgemm(blasgpu_context *ctx, const gemm *g) {
    const problem *p = g->problem;
    return blasgpu_sgemm(ctx, g->how.layout, g->how.transa, g->how.transb, p->m, p->n, p->k,
                         g->how.alpha, g->a.data, g->a.ld, g->b.data, g->b.ld, g->how.beta,
                         g->c.data, g->c.ld);
}

blasgpu_gemm_desc gemm_desc(const gemm *g) {
    return (blasgpu_gemm_desc){
        .size = sizeof(blasgpu_gemm_desc),
        .layout = g->how.layout,
        .transa = g->how.transa,
        .transb = g->how.transb,
        .compute_type = BLASGPU_TYPE_F32,
        .a_type = g->how.a.type,
        .b_type = g->how.b.type,
        .c_type = g->how.c.type,
        .m = g->problem->m,
        .n = g->problem->n,
        .k = g->problem->k,
        .alpha = &g->how.alpha,
        .beta = &g->how.beta,
        .a = g->a.data,
        .lda = g->a.ld,
        .b = g->b.data,
        .ldb = g->b.ld,
        .c = g->c.data,
        .ldc = g->c.ld,
    };
}

void check_output(blasgpu_context *ctx, const gemm *g, const operand *output) {
    matrix result = read_operand(ctx, output);
    check_result(g->problem, g->how.alpha, g->how.beta, result);
    free_matrix(result);
    CHECK(is_unchanged(ctx, &g->a));
    CHECK(is_unchanged(ctx, &g->b));
}

void check_holds(blasgpu_context *ctx, const operand *x, matrix expected) {
    matrix result = read_operand(ctx, x);
    check_equal(result, expected);
    free_matrix(result);
}

void check_sgemm(blasgpu_context *ctx, const problem *p, call how, const char *kernel) {
    gemm g = make_gemm(p, how);
    if (CHECK_OK(run_sgemm(ctx, &g))) {
        check_output(ctx, &g, &g.c);
        CHECK_KERNEL(ctx, kernel);
    }
    free_gemm(g);
}
