/* In the core's place, for what only a GPU can do. Its dgemm and dgetrf behave as $STAND_IN
 * says, but dgemm always gives 8 on its CPU back end. */
#include <blasgpu.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct blasgpu_context {
    int is_gpu_only;
    blasgpu_backend backend;
};

static double *queued;

void dgemm_(const char *, const char *, const void *, const void *, const void *, const double *,
            const double *, const void *, const double *, const void *, const double *, double *,
            const void *);

static int does(const char *what) { return strcmp(getenv("STAND_IN"), what) == 0; }

blasgpu_status blasgpu_context_create(blasgpu_context **ctx) {
    *ctx = calloc(1, sizeof **ctx);
    return BLASGPU_SUCCESS;
}

blasgpu_status blasgpu_context_destroy(blasgpu_context *ctx) {
    if (ctx->is_gpu_only) puts("core destroys a context");
    free(ctx);
    return BLASGPU_SUCCESS;
}

blasgpu_status blasgpu_set_gpu_only(blasgpu_context *ctx, int only) {
    ctx->is_gpu_only = only;
    return BLASGPU_SUCCESS;
}

blasgpu_status blasgpu_set_backend(blasgpu_context *ctx, blasgpu_backend backend) {
    ctx->backend = backend;
    return BLASGPU_SUCCESS;
}

blasgpu_status blasgpu_get_option(blasgpu_context *ctx, const char *name, const char **value) {
    (void)ctx;
    const char *given = getenv(strcmp(name, "log") == 0 ? "BLASGPU_LOG" : "BLASGPU_BACKEND");
    *value = given ? given : "auto";
    return BLASGPU_SUCCESS;
}

blasgpu_status blasgpu_synchronize(blasgpu_context *ctx) {
    (void)ctx;
    if (does("queues")) *queued = 7;
    return does("faults in the queue") ? BLASGPU_ERROR_DEVICE : BLASGPU_SUCCESS;
}

blasgpu_backend blasgpu_last_backend(blasgpu_context *ctx) {
    return ctx && ctx->backend ? ctx->backend : BLASGPU_BACKEND_CUDA;
}

const char *blasgpu_take_warning(void) { return NULL; }
const char *blasgpu_last_error(void) { return "blasgpu_dgemm: the GPU fell off the bus"; }
int blasgpu_last_error_argument(void) { return 0; }
int blasgpu_last_error_changed_output(void) { return does("fails late"); }

blasgpu_status blasgpu_dgemm(blasgpu_context *ctx, blasgpu_layout layout, blasgpu_transpose transa,
                             blasgpu_transpose transb, int64_t m, int64_t n, int64_t k,
                             double alpha, const double *a, int64_t lda, const double *b,
                             int64_t ldb, double beta, double *c, int64_t ldc) {
    if (ctx && ctx->backend == BLASGPU_BACKEND_CPU) return *c = 8, BLASGPU_SUCCESS;
    printf("core %s %d %d %d %ld %ld %ld %g %ld %ld %g %ld\n",
           ctx && ctx->is_gpu_only ? "is offered" : "must serve", layout, transa, transb, m, n, k,
           alpha, lda, ldb, beta, ldc);
    feraiseexcept(FE_INVALID);
    if (does("calls back")) dgemm_("N", "T", &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
    if (does("queues")) queued = c;
    if (does("serves") || does("fails late")) *c = 7;
    return strstr(getenv("STAND_IN"), "fails") ? BLASGPU_ERROR_DEVICE : BLASGPU_SUCCESS;
}

blasgpu_status blasgpu_dgetrf(blasgpu_context *ctx, blasgpu_layout layout, int64_t m, int64_t n,
                              double *a, int64_t lda, int64_t *ipiv, int64_t *info) {
    printf("core %s %d %ld %ld %ld\n", ctx && ctx->is_gpu_only ? "is offered" : "must serve",
           layout, m, n, lda);
    fflush(stdout);
    if (does("declines")) return BLASGPU_ERROR_DECLINED;
    if (does("fails")) return BLASGPU_ERROR_DEVICE;
    for (int64_t i = 0; i < n; i++) ipiv[i] = m;
    *a = 7, *info = 3;
    return does("fails late") ? BLASGPU_ERROR_DEVICE : BLASGPU_SUCCESS;
}
