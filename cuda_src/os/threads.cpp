#include "os/threads.hpp"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include <algorithm>
#include <climits>

#include "os/files.hpp"

namespace blasgpu::os {
namespace {

using Mask = cpu_set_t[CoreSet().size() / CPU_SETSIZE];

int quota_in_cores() {
    auto [quota, period] = leading_numbers("/sys/fs/cgroup/cpu.max");
    if (period == 0) {
        quota = leading_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us")[0];
        period = leading_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us")[0];
    }
    return quota > 0 && period > 0 ? int(std::clamp<long>(quota / period, 1, INT_MAX)) : INT_MAX;
}

class SignalsBlocked {
public:
    SignalsBlocked() {
        sigset_t blocked;
        sigfillset(&blocked);
        // A fault must still reach the host program's crash handler.
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
        pthread_sigmask(SIG_BLOCK, &blocked, &previous_);
    }
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_;
};

} // namespace

CoreSet allowed_cores() {
    Mask mask;
    if (sched_getaffinity(0, sizeof mask, mask) != 0) return CoreSet(1);
    CoreSet cores;
    for (int core = 0, left = CPU_COUNT_S(sizeof mask, mask); left > 0; ++core) {
        cores[core] = CPU_ISSET_S(core, sizeof mask, mask);
        left -= cores[core];
    }
    return cores;
}

int usable_cores(const CoreSet &allowed) {
    static const int quota = quota_in_cores();
    return std::min(int(allowed.count()), quota);
}

std::thread start_quiet_thread(const char *name, std::function<void()> body) {
    const SignalsBlocked inherited;
    std::thread thread(std::move(body));
    pthread_setname_np(thread.native_handle(), name);
    return thread;
}

void confine(std::thread &thread, const CoreSet &cores) {
    Mask mask = {};
    for (size_t core = 0, left = cores.count(); left > 0; left -= cores[core++])
        if (cores[core]) CPU_SET_S(core, sizeof mask, mask);
    pthread_setaffinity_np(thread.native_handle(), sizeof mask, mask);
}

int current_core() { return std::clamp(sched_getcpu(), 0, int(CoreSet().size()) - 1); }

void relax() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

void call_in_forked_children(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

} // namespace blasgpu::os
