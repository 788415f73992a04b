/* More threads call the CPU at once than OpenBLAS has buffers for. */
#define _DEFAULT_SOURCE
#include "check.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 150, N = 300, HANG_SECONDS = 120 };

static double ones[N * N];
static pthread_barrier_t begun;

static void *compute(void *is_right) {
    double *c = calloc(N * N, sizeof *c);
    bool ok = c && blasgpu_set_backend(NULL, BLASGPU_BACKEND_CPU) == BLASGPU_SUCCESS;
    pthread_barrier_wait(&begun);
    /* OpenBLAS shares a product among its threads, but solves for a vector in the caller's. */
    ok = ok && blasgpu_dgemm(NULL, BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, N, N, N,
                             1, ones, N, ones, N, 0, c, N) == BLASGPU_SUCCESS;
    pthread_barrier_wait(&begun);
    for (int col = 0; ok && col < N; col++)
        ok = blasgpu_dtrsv(NULL, BLASGPU_COL_MAJOR, BLASGPU_LOWER, BLASGPU_NO_TRANS, BLASGPU_UNIT,
                           N, ones, N, c + col * N, 1) == BLASGPU_SUCCESS;
    for (int i = 0; ok && i < N * N; i++) ok = c[i] == (i % N == 0 ? N : 0);
    free(c);
    *(bool *)is_right = ok;
    return NULL;
}

static void each_gets_its_result(void) {
    static pthread_t threads[THREADS];
    static bool are_right[THREADS];
    alarm(HANG_SECONDS);
    pthread_barrier_init(&begun, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, compute, &are_right[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        CHECK(are_right[i]);
    }
}

int main(void) {
    for (int i = 0; i < N * N; i++) ones[i] = 1;
    RUN(each_gets_its_result);
    return finish();
}
