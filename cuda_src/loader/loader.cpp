// A tiny library that depends on OpenBLAS, and through which the core loads it.
//
// OpenBLAS adds a handler of forks that stops its threads, and must not run during a call. Ours
// waits for the calls, but can only be added later, and a fork that began in between would run
// OpenBLAS's alone. Since this library comes ahead of the C library in OpenBLAS's search for names,
// it gets that handler instead, and the core adds both as one.
#include <cerrno>

#define EXPORTED extern "C" __attribute__((visibility("default")))

namespace {

using Handler = void (*)();
enum Moment { kBefore, kInParent, kInChild };

constexpr int kMostHandlers = 16;
Handler handlers[kMostHandlers][3];
int count = 0;

} // namespace

// What pthread_atfork calls in glibc.
EXPORTED int __register_atfork(Handler before, Handler in_parent, Handler in_child, void *) {
    if (count == kMostHandlers) return ENOMEM;
    Handler *added = handlers[count];
    added[kBefore] = before, added[kInParent] = in_parent, added[kInChild] = in_child;
    ++count;
    return 0;
}

// In the order that pthread_atfork promises.
EXPORTED void blasgpu_run_fork_handlers(int moment) {
    for (int i = 0; i < count; ++i)
        if (const Handler handler = handlers[moment == kBefore ? count - 1 - i : i][moment])
            handler();
}
