#include "pipeline/first_touch.hpp"

#include <algorithm>

#include "os/pages.hpp"

namespace blasgpu::pipeline {
namespace {

constexpr int64_t kLeastOutputBytes = 1 << 20;
// For the ends of the output, where no huge page fits.
constexpr uintptr_t kSmallStretchBytes = 128 << 10;
// An output that is a mapped file may be larger than memory.
constexpr uintptr_t kMostBytesAhead = 512 << 20;

} // namespace

FirstTouch::FirstTouch(Crew &crew, const Matrix &output) : crew_(crew) {
    if (!output.on_host() || !output.dense() || output.bytes() < kLeastOutputBytes) return;
    if (os::seems_resident(output.span())) return;
    range_ = output.span();
    ready_ = posted_ = needed_ = range_.begin;
    os::prefer_huge_pages(range_);
}

FirstTouch::~FirstTouch() {
    for (const Stretch &stretch : running_) crew_.wait_for(stretch.task);
}

void FirstTouch::hurry(uintptr_t end) { needed_ = std::max(needed_, end); }

bool FirstTouch::advance() {
    bool moved = false;
    for (; !running_.empty() && running_.front().task.done(); moved = true) {
        ready_ = running_.front().end;
        running_.pop_front();
    }
    if (posted_ == range_.end) return moved;

    const int busy = int(std::count_if(running_.begin(), running_.end(),
                                       [](const Stretch &x) { return !x.task.done(); }));
    // A huge page takes as long as 30 pieces of copying. Left until they are needed, the last few
    // would keep everyone waiting, so a share of the workers is always at it.
    const int thirds = posted_ < needed_ ? 3 : crew_.has_backlog() ? 1 : 2;
    const int hands = (crew_.workers() + 1) * thirds / 3;
    if (busy >= hands || posted_ >= needed_ + kMostBytesAhead) return moved;

    const bool huge =
        posted_ % os::kHugePageBytes == 0 && range_.end - posted_ >= os::kHugePageBytes;
    const uintptr_t unit = huge ? os::kHugePageBytes : kSmallStretchBytes;
    const AddressRange pages{posted_, std::min(range_.end, (posted_ / unit + 1) * unit)};
    Stretch &stretch = running_.emplace_back();
    posted_ = stretch.end = pages.end;
    crew_.post(stretch.task, 1, [pages](int64_t) { os::fault_in_for_writing(pages); });
    return true;
}

} // namespace blasgpu::pipeline
