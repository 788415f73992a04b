#include "pipeline/turn.hpp"

#include <map>
#include <mutex>

namespace blasgpu::pipeline {
namespace {

constexpr int kTurnsAtOnce = 3;
// After this a call goes on, but keeps no other waiting. It may be long, or be waiting itself, for
// its stream or its progress callback, and those for a call that is behind it.
constexpr std::chrono::milliseconds kLongestTurn{200};
// How often a waiting call looks for such turns, and reports.
constexpr std::chrono::milliseconds kNap{20};

} // namespace

// The calls for one GPU, of which the earliest have their turns.
struct Line {
    std::mutex mutex;
    std::list<Turn *> calls;

    static Line &of(int device) {
        static std::mutex mutex;
        static auto &all = *new std::map<int, Line>; // outlives threads that run at exit
        const std::lock_guard lock(mutex);
        return all[device];
    }

    void call_the_next() {
        const Turn::Clock::time_point now = Turn::Clock::now();
        int free = kTurnsAtOnce;
        for (Turn *call : calls) {
            if (call->start_ > now) call->start_ = now, call->called_.notify_one();
            if (now - call->start_ < kLongestTurn && --free == 0) return;
        }
    }
};

Turn::Turn(int device, Progress &progress) : line_(Line::of(device)) {
    {
        const std::lock_guard lock(line_.mutex);
        place_ = line_.calls.insert(line_.calls.end(), this);
    }
    try {
        while (!wait_a_while()) progress.report(0);
    } catch (...) {
        leave();
        throw;
    }
}

bool Turn::wait_a_while() {
    std::unique_lock lock(line_.mutex);
    line_.call_the_next();
    return called_.wait_for(lock, kNap, [&] { return start_ != Clock::time_point::max(); });
}

void Turn::leave() {
    const std::lock_guard lock(line_.mutex);
    line_.calls.erase(place_);
    line_.call_the_next();
}

} // namespace blasgpu::pipeline
