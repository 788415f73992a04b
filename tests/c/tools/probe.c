/* Multiplies two small matrices twice, and prints what the library made of its environment as
 * "name=value" lines. An argument names a library to load globally first, as MATLAB does with its
 * BLAS. */
#include <blasgpu.h>
#include <dlfcn.h>
#include <stdio.h>

static int report_error(blasgpu_status status) {
    printf("status=%d\nerror=%s\n", (int)status, blasgpu_last_error());
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1 && !dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL)) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }

    enum { M = 3, N = 5, K = 7 };
    float a[M * K], b[K * N], c[M * N] = {0};
    for (int i = 0; i < M * K; i++) a[i] = 2;
    for (int i = 0; i < K * N; i++) b[i] = 3;
    blasgpu_status status = BLASGPU_SUCCESS;
    /* The second status is the one reported: a bad setting must not be forgotten after a call. */
    for (int call = 0; call < 2; call++)
        status = blasgpu_sgemm(NULL, BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, M, N, K,
                               1, a, M, b, K, 0, c, M);
    printf("result=%g\nkernel=%s\n", c[M * N - 1], blasgpu_last_kernel(NULL));
    if (status != BLASGPU_SUCCESS) return report_error(status);

    blasgpu_context *ctx = NULL;
    if ((status = blasgpu_context_create(&ctx))) return report_error(status);
    const char *const names[] = {"backend", "accuracy", "kernels", "memory_limit",
                                 "log",     "device",   "threads"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        const char *value = "";
        if ((status = blasgpu_get_option(ctx, names[i], &value))) return report_error(status);
        printf("%s=%s\n", names[i], value);
    }
    blasgpu_tuning_info tuning = {.size = sizeof tuning};
    if ((status = blasgpu_get_tuning_info(ctx, &tuning))) return report_error(status);
    if (tuning.is_in_use) printf("tuned_by=%s\n", tuning.path);
    for (const char *warning; (warning = blasgpu_take_tuning_warning());)
        printf("warning=%s\n", warning);
    printf("status=%d\n", (int)blasgpu_context_destroy(ctx));
    return 0;
}
