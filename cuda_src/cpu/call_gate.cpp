// It takes no lock, which a fork could leave held.
#include "cpu/call_gate.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>

#include "os/threads.hpp"

namespace blasgpu::cpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kPollInterval = std::chrono::microseconds(100);
// An exit that lasts longer is probably waiting for a thread that we hold back.
constexpr auto kLongestExit = std::chrono::seconds(5);

// Threads count on separate cache lines, or small calls would contend.
constexpr unsigned kCounters = 64;
struct alignas(64) Counter {
    std::atomic<int> calls{0};
} counters[kCounters];
std::atomic<unsigned> threads_seen{0};

std::atomic<int> closings{0};
std::atomic<Clock::time_point> reopens_at{Clock::time_point::max()};

thread_local struct {
    Counter *counter;
    int calls, closings;
} own;

bool is_closed() { return closings > 0 && Clock::now() < reopens_at.load(); }

// A signal handler may fork or exit in the middle of its own thread's call.
int own_calls_in(const Counter &counter) { return &counter == own.counter ? own.calls : 0; }

void close_gate() {
    ++own.closings, ++closings;
    for (const Counter &counter : counters)
        while (counter.calls > own_calls_in(counter)) std::this_thread::sleep_for(kPollInterval);
}

void reopen_in_parent() { --own.closings, --closings; }

void reopen_in_child() {
    closings = --own.closings;
    for (Counter &counter : counters) counter.calls = own_calls_in(counter);
}

void close_for_exit() {
    reopens_at = Clock::time_point::max();
    close_gate();
    reopens_at = Clock::now() + kLongestExit;
}

} // namespace

OpenBlasCall::OpenBlasCall() {
    if (!own.counter) own.counter = &counters[threads_seen++ % kCounters];
    const bool may_wait = own.calls == 0 && own.closings == 0;
    for (;;) {
        ++own.calls, ++own.counter->calls;
        if (!may_wait || !is_closed()) return;
        --own.counter->calls, --own.calls;
        while (is_closed()) std::this_thread::sleep_for(kPollInterval);
    }
}

OpenBlasCall::~OpenBlasCall() { --own.counter->calls, --own.calls; }

void guard_forks_and_exit(bool was_loaded_by_host) {
    os::call_around_forks(close_gate, reopen_in_parent, reopen_in_child);
    // As late as can be, since the host's exit handlers may join threads that still compute.
    if (was_loaded_by_host)
        std::atexit(close_for_exit);
    else
        os::call_before_later_libraries_end(close_for_exit);
}

} // namespace blasgpu::cpu
