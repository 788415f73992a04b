#include "gpu/lanes.hpp"

#include "gpu/gpu.hpp"
#include "support/check.hpp"

namespace simulated {

using blasgpu::pipeline::kLanes;

// A starved lane moves only when the host has asked this often with nothing else going on.
constexpr int kPatience = 8;

void Lanes::reorder(unsigned seed) {
    random_ = Random(seed);
    for (Queue &queue : queues_) {
        queue.pace = Pace(seed % 3);
        seed /= 3;
    }
}

void Lanes::add(Lane lane, std::function<void()> work) {
    push(lane, {gpu.dry_run ? nullptr : std::move(work), 0, 0, leaves_work_queued});
}

void Lanes::add_earlier(std::function<void()> work) {
    if (!gpu.dry_run) push(blasgpu::pipeline::kCompute, {std::move(work), 0, 0, true});
}

void Lanes::set(Mark mark) {
    count_at(mark) = queues_[mark.lane].done + int64_t(queues_[mark.lane].items.size());
}

bool Lanes::has_passed(Mark mark) {
    let_time_pass();
    return queues_[mark.lane].done >= count_at(mark);
}

// As in CUDA, the wait is for where the mark is now, wherever it is set later.
void Lanes::hold_back(Lane lane, Mark until) { push(lane, {nullptr, until.lane, count_at(until)}); }

void Lanes::drain() {
    for (const Queue &queue : queues_)
        while (!queue.items.empty()) let_time_pass();
}

bool Lanes::has_only_earlier_work() const {
    for (const Queue &queue : queues_)
        if (!queue.items.empty() && !queue.items.back().is_earlier) return false;
    return true;
}

void Lanes::push(Lane lane, Item item) {
    queues_[lane].items.push_back(std::move(item));
    quiet_calls_ = 0;
    let_time_pass();
}

int64_t &Lanes::count_at(Mark mark) {
    CHECK(mark.index >= 0 && mark.index < blasgpu::pipeline::kMarksPerLane);
    return queues_[mark.lane].marks[mark.index];
}

bool Lanes::run_one(Queue &queue) {
    if (queue.items.empty()) return false;
    const Item &item = queue.items.front();
    if (queues_[item.awaited_lane].done < item.awaited_count) return false;
    if (item.work) item.work();
    queue.items.pop_front();
    ++queue.done;
    quiet_calls_ = 0;
    return true;
}

void Lanes::let_time_pass() {
    ++quiet_calls_;
    const int first = random_.below(kLanes);
    for (int turn = 0; turn < kLanes; ++turn) {
        Queue &queue = queues_[(first + turn) % kLanes];
        const auto is_due = [&] {
            return queue.pace == kEager ||
                   (queue.pace == kFitful ? random_.one_in(3) : quiet_calls_ > kPatience);
        };
        while (is_due() && run_one(queue)) continue;
    }
}

} // namespace simulated
