// Three queues of deferred work. It runs within later calls, in a seeded order that respects the
// order of each lane and its waits, and nothing else.
#pragma once

#include <deque>
#include <functional>

#include "pipeline/device.hpp"
#include "support/random.hpp"

namespace simulated {

class Lanes {
public:
    using Lane = blasgpu::pipeline::Lane;
    using Mark = blasgpu::pipeline::Mark;

    void reorder(unsigned seed);
    void add(Lane lane, std::function<void()> work);
    // In the compute lane. A later call must wait for it, but is not to blame for it.
    void add_earlier(std::function<void()> work);
    void set(Mark mark);
    bool has_passed(Mark mark);
    void hold_back(Lane lane, Mark until);
    void drain();
    bool has_only_earlier_work() const;

    // While it is set, `add` adds earlier work.
    bool leaves_work_queued = false;

private:
    enum Pace { kEager, kFitful, kStarved };
    struct Item {
        std::function<void()> work;
        int awaited_lane = 0;
        int64_t awaited_count = 0;
        bool is_earlier = false;
    };
    struct Queue {
        std::deque<Item> items;
        int64_t done = 0;
        int64_t marks[blasgpu::pipeline::kMarksPerLane] = {};
        Pace pace = kStarved;
    };

    void push(Lane lane, Item item);
    int64_t &count_at(Mark mark);
    bool run_one(Queue &queue);
    void let_time_pass();

    Queue queues_[blasgpu::pipeline::kLanes];
    Random random_{0};
    int quiet_calls_ = 0;
};

} // namespace simulated
