/* A fork or an exit neither hangs nor crashes while other threads are in calls on the CPU. */
#define _DEFAULT_SOURCE
#include "check.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 300, THREADS = 2, ROUNDS = 20, HANG_SECONDS = 120 }; /* OpenBLAS uses threads at N */

static double ones[N * N];
static pthread_t threads[THREADS];
static pthread_barrier_t begun;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_stopping;

/* A product and another routine, since they reach OpenBLAS by different ways. */
static bool computes(bool is_product, double *c) {
    c[0] = 0;
    blasgpu_status status = blasgpu_set_backend(NULL, BLASGPU_BACKEND_CPU);
    if (status == BLASGPU_SUCCESS)
        status = is_product ? blasgpu_dgemm(NULL, BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS,
                                            BLASGPU_NO_TRANS, N, N, N, 1, ones, N, ones, N, 0, c, N)
                            : blasgpu_dsyrk(NULL, BLASGPU_COL_MAJOR, BLASGPU_LOWER,
                                            BLASGPU_NO_TRANS, N, N, 1, ones, N, 0, c, N);
    return status == BLASGPU_SUCCESS && c[0] == N && c[N * N - 1] == N;
}

static bool should_stop(bool asks_to) {
    pthread_mutex_lock(&lock);
    const bool stops = is_stopping |= asks_to;
    pthread_mutex_unlock(&lock);
    return stops;
}

static void *keep_busy(void *multiplies) {
    const bool is_product = multiplies != NULL;
    double *c = malloc(sizeof ones);
    if (!computes(is_product, c)) abort();
    pthread_barrier_wait(&begun);
    while (!should_stop(false))
        if (!computes(is_product, c)) abort();
    if (!computes(is_product, c)) abort(); /* like a pool that empties its queue */
    free(c);
    return NULL;
}

static void start_threads(void) {
    pthread_barrier_init(&begun, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, keep_busy, i == 0 ? ones : NULL) == 0);
    pthread_barrier_wait(&begun);
}

static void join_threads(void) {
    should_stop(true);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void compute_once(void) {
    static double c[N * N];
    CHECK(computes(true, c));
    CHECK_KERNEL(NULL, "cpu dgemm openblas");
}

static void start_threads_that_exit_joins(void) {
    atexit(join_threads);
    start_threads();
}

static void exit_with_threads_in_calls(void) {
    for (int round = 0; round < ROUNDS; round++) run_in_child(start_threads);
}

static void an_exit_handler_may_join_them(void) { run_in_child(start_threads_that_exit_joins); }

static void fork_with_threads_in_calls(void) {
    alarm(HANG_SECONDS);
    start_threads();
    for (int round = 0; round < ROUNDS; round++) run_in_child(compute_once);
    join_threads();
}

static void allocate_once(void) {
    void *memory = NULL;
    if (blasgpu_set_backend(NULL, BLASGPU_BACKEND_CPU) != BLASGPU_SUCCESS ||
        blasgpu_malloc(NULL, &memory, 64) != BLASGPU_SUCCESS ||
        blasgpu_free(NULL, memory) != BLASGPU_SUCCESS)
        abort();
}

static void *keep_allocating(void *unused) {
    while (!should_stop(false)) allocate_once();
    return unused;
}

static void fork_with_threads_that_allocate(void) {
    alarm(HANG_SECONDS);
    is_stopping = false;
    allocate_once();
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, keep_allocating, NULL) == 0);
    for (int round = 0; round < 10 * ROUNDS; round++) run_in_child(allocate_once);
    join_threads();
}

int main(void) {
    for (int i = 0; i < N * N; i++) ones[i] = 1;
    RUN(exit_with_threads_in_calls);
    RUN(an_exit_handler_may_join_them);
    RUN(fork_with_threads_in_calls);
    RUN(fork_with_threads_that_allocate);
    return finish();
}
