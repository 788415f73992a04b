#include "pipeline/seating.hpp"

namespace blasgpu::pipeline {

void Seating::arrange(std::vector<std::thread> &workers, const os::CoreSet &cores) {
    seats_.clear();
    seats_.resize(workers.size() + 1);
    const size_t count = cores.count();
    for (size_t core = 0, dealt = 0; dealt < count; ++core)
        if (cores[core]) seats_[dealt++ * seats_.size() / count].set(core);
    for (size_t i = 0; i < workers.size(); ++i) os::confine(workers[i], seats_[i]);
}

void Seating::make_room_for_caller(std::vector<std::thread> &workers) {
    const int core = os::current_core();
    for (size_t i = 0; i + 1 < seats_.size() && i < workers.size(); ++i) {
        if (!seats_[i][core]) continue;
        std::swap(seats_[i], seats_.back());
        return os::confine(workers[i], seats_[i]);
    }
}

} // namespace blasgpu::pipeline
