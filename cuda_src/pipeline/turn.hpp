// Lets only a few calls at a time move host arrays for one GPU, while the others sleep.
//
// A few keep the link and the host's memory busy. More would poll on the workers' cores, and share
// out the pinned chunks until none of them could overlap its steps.
#pragma once

#include <chrono>
#include <condition_variable>
#include <list>

#include "base/progress.hpp"

namespace blasgpu::pipeline {

class Turn {
public:
    // Waits for it, in the order of asking. The caller's progress callback may stop that.
    Turn(int device, Progress &progress);
    ~Turn() { leave(); }
    Turn(const Turn &) = delete;
    Turn &operator=(const Turn &) = delete;

private:
    using Clock = std::chrono::steady_clock;
    friend struct Line;

    bool wait_a_while();
    void leave();

    struct Line &line_;
    std::list<Turn *>::iterator place_;
    Clock::time_point start_ = Clock::time_point::max();
    std::condition_variable called_;
};

} // namespace blasgpu::pipeline
