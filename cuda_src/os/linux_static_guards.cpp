// The locks around the initialisation of static variables, in place of the C++ library's.
//
// With those, the child of a fork waits for ever for an initialisation that another thread had
// begun. These name the process that holds them, so a child takes over and starts it again.
#include <cxxabi.h>
#include <unistd.h>

#include <atomic>

namespace {

struct Guard {
    std::atomic<bool> is_done; // the compiler's code reads this first byte itself
    std::atomic<pid_t> holder;

    static Guard &in(__cxxabiv1::__guard *memory) {
        static_assert(sizeof(Guard) == sizeof *memory);
        return *reinterpret_cast<Guard *>(memory);
    }
};

} // namespace

int __cxxabiv1::__cxa_guard_acquire(__guard *memory) {
    constexpr useconds_t poll_interval = 200;
    Guard &guard = Guard::in(memory);
    for (const pid_t self = getpid(); !guard.is_done; usleep(poll_interval))
        if (guard.holder.exchange(self) != self) return 1;
    return 0;
}

void __cxxabiv1::__cxa_guard_release(__guard *memory) noexcept { Guard::in(memory).is_done = true; }

void __cxxabiv1::__cxa_guard_abort(__guard *memory) noexcept { Guard::in(memory).holder = 0; }
