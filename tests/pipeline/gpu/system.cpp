// The linker's --wrap sends the library's calls here.
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "gpu/system.hpp"

static int pretended = 0, first_core = 0;

void simulated::pretend_cores(int count, int first) {
    pretended = count;
    first_core = first;
    seats = {};
}

extern "C" {

int __real_sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t *mask);
int __real_pthread_setaffinity_np(pthread_t thread, size_t bytes, const cpu_set_t *mask);
int __real_madvise(void *begin, size_t bytes, int advice);
FILE *__real_fopen(const char *path, const char *mode);

int __wrap_sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t *mask) {
    if (pretended == 0) return __real_sched_getaffinity(thread, bytes, mask);
    CPU_ZERO_S(bytes, mask);
    for (int core = 0; core < pretended; ++core) CPU_SET_S(first_core + core, bytes, mask);
    return 0;
}

int __wrap_pthread_setaffinity_np(pthread_t thread, size_t bytes, const cpu_set_t *mask) {
    if (pretended == 0) return __real_pthread_setaffinity_np(thread, bytes, mask);
    for (int core = 0; core < CPU_SETSIZE; ++core)
        if (CPU_ISSET_S(core, bytes, mask)) ++simulated::seats.at(core);
    return 0;
}

int __wrap_madvise(void *begin, size_t bytes, int advice) {
    using simulated::paging;
    constexpr int populate_write = 23;
    if (advice != populate_write) return __real_madvise(begin, bytes, advice);
    ++paging.under_way;
    usleep(paging.microseconds_each);
    const int result = paging.supported ? __real_madvise(begin, bytes, advice) : -1;
    paging.bytes += bytes;
    --paging.under_way;
    return result;
}

// Hides a container's quota, which would cap the workers too.
FILE *__wrap_fopen(const char *path, const char *mode) {
    return std::strstr(path, "/cgroup/") ? nullptr : __real_fopen(path, mode);
}
}
