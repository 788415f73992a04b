/* A child that is forked while another thread starts a back end ends each call: with the result, or
 * with an error that names the fork. */
#define _DEFAULT_SOURCE
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 700, FORKS = 12, TRIALS = 20, HANG_SECONDS = 60 };

static float ones[N * N], result[N * N];

/* N is large enough for OpenBLAS's threads, and for auto to ask for a GPU. */
static bool multiplies(int n) {
    return blasgpu_sgemm(NULL, BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, n, n, n, 1,
                         ones, N, ones, N, 0, result, N) == BLASGPU_SUCCESS &&
           result[(n - 1) * (N + 1)] == n;
}

static void *call_first(void *is_right) {
    *(bool *)is_right = multiplies(2);
    return NULL;
}

static void no_child_hangs(void) {
    bool is_right = false;
    pthread_t thread;
    alarm(2 * HANG_SECONDS);
    CHECK(pthread_create(&thread, NULL, call_first, &is_right) == 0);
    for (int i = 0; i < FORKS; i++) {
        usleep(40 << i);
        if (fork() != 0) continue;
        alarm(HANG_SECONDS);
        blasgpu_set_backend(NULL, i % 2 ? BLASGPU_BACKEND_AUTO : BLASGPU_BACKEND_CPU);
        _exit(multiplies(N) || strstr(blasgpu_last_error(), "forked") ? 0 : 1);
    }
    for (int i = 0, status; i < FORKS; i++) CHECK(wait(&status) > 0 && status == 0);
    pthread_join(thread, NULL);
    CHECK(is_right && multiplies(N));
}

static void *multiply_on_cpu(void *state) {
    blasgpu_set_backend(NULL, BLASGPU_BACKEND_CPU);
    __atomic_store_n((int *)state, multiplies(N) ? 1 : -1, __ATOMIC_SEQ_CST);
    return NULL;
}

/* Each trial is a process that has not loaded OpenBLAS yet, and forks without pause. */
static void nor_does_a_large_first_call(void) {
    for (int trial = 0, status; trial < TRIALS; trial++) {
        if (fork() == 0) {
            int state = 0;
            pthread_t thread;
            alarm(HANG_SECONDS);
            signal(SIGCHLD, SIG_IGN);
            if (pthread_create(&thread, NULL, multiply_on_cpu, &state) != 0) _exit(2);
            while (__atomic_load_n(&state, __ATOMIC_SEQ_CST) == 0)
                if (fork() == 0) _exit(0);
            _exit(state < 0);
        }
        if (!CHECK(wait(&status) > 0 && status == 0)) return;
    }
}

int main(void) {
    for (int i = 0; i < N * N; i++) ones[i] = 1;
    RUN(nor_does_a_large_first_call);
    RUN(no_child_hangs);
    return finish();
}
