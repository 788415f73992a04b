// A tiny library that depends on OpenBLAS, and through which the core loads it.
//
// OpenBLAS adds a handler of forks that stops its threads, and must not run during a call. Ours
// waits for the calls, but can only be added later, and a fork that began in between would run
// OpenBLAS's alone. Since this library comes ahead of the C library in OpenBLAS's search for names,
// it gets that handler instead, and the core adds both as one.
#include "loader/loader.hpp"

#include <cerrno>

namespace blasgpu {
namespace {

using Handler = void (*)();

constexpr int kMostHandlers = 16;
Handler handlers[kMostHandlers][3];
int count = 0;

} // namespace

// What pthread_atfork calls in glibc.
extern "C" __attribute__((visibility("default"))) int
__register_atfork(Handler before, Handler in_parent, Handler in_child, void *) {
    if (count == kMostHandlers) return ENOMEM;
    Handler *added = handlers[count];
    added[kBeforeFork] = before, added[kInParent] = in_parent, added[kInChild] = in_child;
    ++count;
    return 0;
}

void blasgpu_run_fork_handlers(ForkMoment moment) {
    for (int i = 0; i < count; ++i)
        if (const Handler handler = handlers[moment == kBeforeFork ? count - 1 - i : i][moment])
            handler();
}

} // namespace blasgpu
