/* Many threads fail at once, while output is buffered. With "join" an exit handler waits for them,
 * and with "call" it calls BLAS itself. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

double cblas_ddot(int, const double *, int, const double *, int);

enum { THREADS = 16 };
static pthread_t threads[THREADS];
static pthread_barrier_t start;

static void call(void) {
    const double x = 3;
    dprintf(STDOUT_FILENO, "returned %g\n", cblas_ddot(1, &x, 1, &x, 1));
}

static void *wait_and_call(void *unused) {
    pthread_barrier_wait(&start);
    call();
    return unused;
}

static void join(void) {
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
    if (argc > 1) atexit(strcmp(argv[1], "join") == 0 ? join : call);
    printf("earlier output\n");
    pthread_barrier_init(&start, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, wait_and_call, NULL);
    wait_and_call(NULL);
}
