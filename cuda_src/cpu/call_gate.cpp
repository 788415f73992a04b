#include "cpu/call_gate.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

#include "loader/loader.hpp"
#include "os/libraries.hpp"
#include "os/threads.hpp"

namespace blasgpu::cpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kPollInterval = std::chrono::microseconds(100);
// An exit that lasts longer is probably waiting for a thread that we hold back.
constexpr auto kLongestExit = std::chrono::seconds(5);

// Threads that wait for something to be free. The first polls, and the others sleep. A running
// thread may go ahead of them for a while, since a change of threads costs more than a small call.
class Queue {
public:
    // Returns whether it had to wait.
    template <class TryToTake>
    bool wait_for(TryToTake try_to_take) {
        if (!is_overdue_ && try_to_take()) return false;
        wait_in_turn(try_to_take);
        return true;
    }

private:
    template <class TryToTake>
    [[gnu::cold]] void wait_in_turn(TryToTake try_to_take) {
        const std::lock_guard lock(first_place_);
        for (const Clock::time_point start = Clock::now(); !try_to_take();) {
            const Clock::duration waited = Clock::now() - start;
            is_overdue_ = waited > kPatience;
            // Each poll interrupts a thread at work, so they are few until nobody else may go.
            const Clock::duration pause =
                is_overdue_ ? (waited - kPatience) / 64 : std::min(waited / 4, kPatience - waited);
            std::this_thread::sleep_for(pause + kPollInterval);
        }
        is_overdue_ = false;
    }

    static constexpr auto kPatience = std::chrono::milliseconds(50);
    std::mutex first_place_;
    std::atomic<bool> is_overdue_{false};
} seat_queue, pool_queue;

// Each call takes a seat. They are on separate cache lines, or small calls would contend.
constexpr int kMostSeats = 128;
struct alignas(64) Seat {
    std::atomic<bool> is_taken{false};
} seats[kMostSeats];
std::atomic<int> usable_seats{kMostSeats}, busy_pool_threads{0};
// Of the last caller who used the pool. The pool's threads spin on the others.
std::atomic<int> free_core{0};

std::atomic<int> closings{0}, held_back{0};
std::atomic<Clock::time_point> reopens_at{Clock::time_point::max()};

thread_local struct {
    int seat, calls, closings, held_back, pool_threads;
} own;

// A thread tries its last seat first.
bool try_to_sit() {
    const int count = usable_seats;
    for (int tried = 0; tried < count; ++tried, ++own.seat) {
        if (own.seat >= count) own.seat = 0;
        std::atomic<bool> &is_taken = seats[own.seat].is_taken;
        if (is_taken || is_taken.exchange(true)) continue;
        own.calls = 1;
        return true;
    }
    return false;
}

void stand_up() {
    seats[own.seat].is_taken.store(false, std::memory_order_release);
    own.calls = 0;
    if (!own.pool_threads) return;
    free_core.store(os::current_core(), std::memory_order_relaxed);
    busy_pool_threads -= std::exchange(own.pool_threads, 0);
}

bool try_to_join_pool(PoolShare share) {
    int busy = busy_pool_threads;
    return busy + share.threads <= share.out_of &&
           busy_pool_threads.compare_exchange_strong(busy, busy + share.threads);
}

bool is_closed() { return closings > 0 && own.closings == 0 && Clock::now() < reopens_at.load(); }

// A signal handler may fork or exit in the middle of its own thread's call.
bool is_own(const Seat &seat) { return own.calls > 0 && &seat == &seats[own.seat]; }

void close_gate() {
    // Those who waited for the last fork go first, or forks without pause would starve them.
    while (own.closings == 0 && held_back > own.held_back)
        std::this_thread::sleep_for(kPollInterval);
    ++own.closings, ++closings;
    for (const Seat &seat : seats)
        while (seat.is_taken && !is_own(seat)) std::this_thread::sleep_for(kPollInterval);
}

void reopen_in_parent() { --own.closings, --closings; }

void reopen_in_child() {
    closings = --own.closings, held_back = own.held_back;
    for (Seat &seat : seats) seat.is_taken = is_own(seat);
    busy_pool_threads = own.pool_threads;
    // The threads that were waiting in them are gone.
    for (Queue *queue : {&seat_queue, &pool_queue}) new (queue) Queue;
}

std::atomic<int> guards{1};

// Each guard has closed the gate once, unless the fork began before a load had ended.
void note_missed_guard() {
    if (own.closings < guards) OpenBlasLoad::count_as_cut();
}

// The first guard is for a copy that the program had loaded before us.
const bool is_guarded =
    (os::call_in_forked_children(note_missed_guard),
     os::call_around_forks(close_gate, reopen_in_parent, reopen_in_child), true);

decltype(&blasgpu_run_fork_handlers) run_handlers_of_openblas;

void guard_forks_with(void *loader) {
    os::bind_symbol(run_handlers_of_openblas, loader, "blasgpu_run_fork_handlers");
    os::call_around_forks([] { close_gate(), run_handlers_of_openblas(kBeforeFork); },
                          [] { run_handlers_of_openblas(kInParent), reopen_in_parent(); },
                          [] { run_handlers_of_openblas(kInChild), reopen_in_child(); });
}

void close_for_exit() {
    reopens_at = Clock::time_point::max();
    close_gate();
    reopens_at = Clock::now() + kLongestExit;
}

} // namespace

OpenBlasCall::OpenBlasCall(PoolShare share) {
    if (own.calls > 0) {
        ++own.calls;
        return;
    }
    // The pool comes first, so that those who wait for it keep no seats from small calls.
    for (;;) {
        if (share.threads > 1) {
            const bool has_slept = pool_queue.wait_for([=] { return try_to_join_pool(share); });
            if (has_slept && share.threads == share.out_of) os::move_to_core(free_core);
            own.pool_threads = share.threads;
        }
        seat_queue.wait_for(try_to_sit);
        if (!is_closed()) return;
        stand_up();
        ++own.held_back, ++held_back;
        while (is_closed()) std::this_thread::sleep_for(kPollInterval);
        --held_back, --own.held_back;
    }
}

OpenBlasCall::~OpenBlasCall() {
    if (own.calls > 1)
        --own.calls;
    else
        stand_up();
}

void guard_calls(int most_at_once, bool was_loaded_by_host, void *loader) {
    usable_seats = std::min<int>(usable_seats, most_at_once);
    if (loader)
        guard_forks_with(loader);
    else
        os::call_around_forks(close_gate, reopen_in_parent, reopen_in_child);
    ++guards;
    // As late as can be, since the host's exit handlers may join threads that still compute.
    if (was_loaded_by_host)
        std::atexit(close_for_exit);
    else
        os::call_before_later_libraries_end(close_for_exit);
}

} // namespace blasgpu::cpu
