#include "compat/ending.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_EXIT_SECONDS = 5 };

static void leave_at_once(int number) {
    (void)number;
    _exit(EXIT_FAILURE);
}

/* An exit handler may join a thread that waits in end_program, or need a lock that it holds. */
static void limit_exit_time(void) {
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    alarm(LONGEST_EXIT_SECONDS);
    signal(SIGALRM, leave_at_once);
    pthread_sigmask(SIG_UNBLOCK, &alarm_only, NULL);
}

void end_program(const char *routine, const char *reason) {
    static _Atomic pid_t ending_process; /* a forked child has its own ending */
    static _Thread_local bool is_ending; /* an exit handler may call BLAS too */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    if (atomic_exchange(&ending_process, getpid()) != getpid()) {
        is_ending = true;
        limit_exit_time();
        fprintf(stderr, "blasgpu: %s cannot give its result, so the program ends: %s\n", routine,
                reason);
    }
    while (!is_ending) pause();
    /* Not _exit, which would lose the output that C and Fortran have buffered. */
    exit(EXIT_FAILURE);
}
