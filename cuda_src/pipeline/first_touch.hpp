// A new output has no pages yet, and faulting them in costs more than filling them. So workers
// do that early, on huge pages. Each page goes to one thread, or several would clear it at once.
#pragma once

#include <deque>

#include "base/matrix.hpp"
#include "pipeline/workers.hpp"

namespace blasgpu::pipeline {

class FirstTouch {
public:
    // Does nothing for an output that has its pages, or that has gaps.
    FirstTouch(Crew &crew, const Matrix &output);
    ~FirstTouch();

    // Asks for the pages below `end` to come first.
    void hurry(uintptr_t end);
    bool is_ready(uintptr_t end) const { return ready_ == range_.end || ready_ >= end; }
    // Returns whether anything moved.
    bool advance();

private:
    struct Stretch {
        Task task;
        uintptr_t end = 0;
    };

    Crew &crew_;
    AddressRange range_;
    uintptr_t ready_ = 0, posted_ = 0, needed_ = 0;
    std::deque<Stretch> running_;
};

} // namespace blasgpu::pipeline
