#include "pipeline/schedule.hpp"

#include <algorithm>
#include <thread>

#include "base/arithmetic.hpp"
#include "base/convert.hpp"
#include "os/threads.hpp"

namespace blasgpu::pipeline {
namespace {

constexpr Lane kAllLanes[] = {kUpload, kCompute, kDownload};
// Bounds the schedule's own memory, however large the call.
constexpr size_t kMostWaitingSteps = 2048;
// What has been issued cannot be called back, so this bounds the wait after an interruption.
constexpr int kMostInFlight[kLanes] = {kMarksPerLane, 8, kMarksPerLane};
// With this many workers, the calling thread does more good by answering the device at once.
constexpr int kWorkersThatNeedNoHelp = 8;
// When nothing has moved for a while, it offers its core, in case a worker is waiting for that.
// Later it helps all the same, or else naps between polls.
constexpr std::chrono::microseconds kYieldAfter{100}, kPatience{2000}, kNap{50};

Mark mark_of(Lane lane, int64_t step) { return {lane, int(step % kMarksPerLane)}; }

bool is_staged(const Matrix &matrix) { return matrix.on_host() && !matrix.pinned; }

template <class Test>
double bytes_of(std::initializer_list<Matrix> operands, Test counts) {
    double bytes = 0;
    for (const Matrix &operand : operands)
        if (counts(operand)) bytes += double(operand.bytes());
    return bytes;
}

double staged_bytes(std::initializer_list<Matrix> operands) {
    return bytes_of(operands, is_staged);
}

double host_bytes(std::initializer_list<Matrix> operands) {
    return bytes_of(operands, std::mem_fn(&Matrix::on_host));
}

bool is_large(double bytes, const Grain &grain) { return bytes > 4 * grain.piece_bytes; }

std::optional<Turn> turn_for(const Call &call, bool needs_one) {
    if (!needs_one) return std::nullopt;
    return std::optional<Turn>(std::in_place, call.device.index(), call.progress);
}

int64_t items_within(int64_t most_elements, const Matrix &x) {
    return std::max<int64_t>(1, most_elements / (x.rows * x.cols));
}

// Covers what a mask lets through with blocks of at most `most` elements.
template <class Visit>
void for_each_masked_part(const Matrix &from, const Matrix &to, const Mask &mask, int64_t most,
                          Visit visit) {
    const int64_t cols = std::max<int64_t>(1, most / to.rows);
    for (int64_t col = 0; col < to.cols; col += cols) {
        const Mask left = mask.from(0, col),
                   right = mask.from(0, std::min(col + cols, to.cols) - 1);
        const int64_t end = std::min(std::max(left.end, right.end), to.rows);
        for (int64_t row = std::max<int64_t>(std::min(left.first, right.first), 0); row < end;
             row += most) {
            Copy part; // with the shape that the mask refers to
            part.from = from.block(row, col, std::min(most, end - row), cols);
            part.to = to.block(row, col, std::min(most, end - row), cols);
            visit(part, mask.from(row, col));
        }
    }
}

Grain grain_for(const Call &call) {
    Grain grain = call.device.grain();
    if (call.copying.chunk_bytes) grain.chunk_bytes = call.copying.chunk_bytes;
    return grain;
}

} // namespace

Matrix with_pinning_noted(Device &device, Matrix matrix) {
    if (matrix.empty() || !matrix.on_host() || !matrix.plain() || !matrix.aligned()) return matrix;
    const int64_t run_bytes = matrix.stretch() * size_of(matrix.type);
    matrix.pinned = (matrix.dense() || run_bytes >= device.grain().least_direct_run_bytes) &&
                    device.is_pinned(matrix.span());
    return matrix;
}

Schedule::Schedule(const Call &call, std::initializer_list<Matrix> inputs,
                   std::initializer_list<Matrix> outputs, const Matrix &fresh)
    : call_(call), grain_(grain_for(call)),
      turn_(turn_for(call, is_large(host_bytes(inputs) + host_bytes(outputs), grain_))),
      crew_(is_large(staged_bytes(inputs) + staged_bytes(outputs), grain_)
                ? call.copying.most_threads
                : 1),
      first_touch_(crew_, fresh) {
    // A lone thread needs one chunk to work on, and one on the link.
    const int most = std::min(grain_.chunks_each_way, 2 + 2 * crew_.workers());
    const auto chunks_for = [&](double bytes) {
        return bytes == 0 ? 0 : int(std::min<double>(most, 2 + 2 * bytes / grain_.chunk_bytes));
    };
    const int up = chunks_for(staged_bytes(inputs)), down = chunks_for(staged_bytes(outputs));
    chunks_.borrow(call_.device, up + down, grain_.chunk_bytes);

    // In turns, so that both ways get some if there are fewer than were asked for.
    auto &ups = tracks_[kUpload].free_chunks, &downs = tracks_[kDownload].free_chunks;
    for (char *chunk : chunks_.all()) {
        const bool goes_up =
            int(ups.size()) < up && (ups.size() <= downs.size() || int(downs.size()) == down);
        (goes_up ? ups : downs).push_back(chunk);
    }
}

Schedule::~Schedule() {
    bool unfinished = has_callers_work_;
    for (const Track &track : tracks_) {
        unfinished |= !track.steps.empty();
        for (const Step &step : track.steps) crew_.wait_for(step.task);
    }
    if (unfinished) call_.device.drain();
}

void Schedule::wait_for_earlier_work() {
    compute({}, false, [] {});
    finish();
}

void Schedule::load(const Matrix &from, const Matrix &to, Buffer &buffer, const Mask &mask) {
    if (from.on_host()) return add_transfer(kUpload, from, to, mask, buffer);
    compute({&buffer}, false, [=] { call_.device.copy(kCompute, {from, to}); });
}

void Schedule::store(const Matrix &from, const Matrix &to, Buffer &buffer, const Mask &mask) {
    if (to.on_host()) return add_transfer(kDownload, from, to, mask, buffer);
    compute({&buffer}, true, [=] { call_.device.copy(kCompute, {from, to}); });
}

void Schedule::compute(std::initializer_list<Buffer *> buffers, bool writes_output,
                       std::function<void()> launch) {
    Step &step = add(kCompute, buffers);
    step.launch = std::move(launch);
    step.writes_output = writes_output;
}

void Schedule::catch_up() {
    const Track &track = tracks_[kCompute];
    run_until([&] { return track.issued == track.added(); });
    while (advance()) {
    } // the link must stay busy while the caller is
    has_callers_work_ = true;
}

void Schedule::note_share(double share) {
    // The last lane that has anything left to do is the last to finish it.
    for (const Lane lane : {kDownload, kCompute}) {
        if (tracks_[lane].steps.empty() || tracks_[lane].steps.back().share > 0) continue;
        tracks_[lane].steps.back().share = share;
        return;
    }
}

void Schedule::finish() {
    for (const Lane lane : kAllLanes) run_until_left(lane, 0);
    has_callers_work_ = false;
}

Schedule::Step &Schedule::add(Lane lane, std::initializer_list<Buffer *> buffers) {
    Track &track = tracks_[lane];
    run_until_left(lane, kMostWaitingSteps - 1);
    Step &step = track.steps.emplace_back();
    for (Buffer *buffer : buffers) {
        if (!buffer) continue;
        for (const Lane other : kAllLanes)
            if (other != lane)
                step.after[other] = std::max(step.after[other], buffer->last_use[other]);
        buffer->last_use[lane] = track.added();
    }
    return step;
}

void Schedule::add_transfer(Lane lane, const Matrix &from, const Matrix &to, const Mask &mask,
                            Buffer &buffer) {
    const bool staged = is_staged(lane == kUpload ? from : to);
    // Staged data is converted on the host, and pinned data on the device.
    const int64_t element = size_of((staged == (lane == kUpload) ? to : from).type);
    const auto add_part = [&](const Copy &part, const Mask &part_mask) {
        Traffic &traffic = call_.outcome.traffic;
        const int64_t bytes = part.from.elements() * element;
        (lane == kUpload ? traffic.uploaded : traffic.downloaded) += bytes;
        if (staged) traffic.staged += bytes;
        Step &step = add(lane, {&buffer});
        step.copy = part;
        step.mask = part_mask;
        step.staged = staged;
        step.writes_output = lane == kDownload && !staged;
        fill(lane); // the workers can start while the rest is being added
    };

    const int64_t most = (staged ? grain_.chunk_bytes : grain_.direct_bytes) / element;
    if (mask) {
        const int64_t items = items_within(most, to);
        for (int64_t item = 0; item < to.count; item += items)
            for_each_masked_part(from.items(item, items), to.items(item, items), mask, most,
                                 add_part);
    } else {
        const Copy copy(from, to);
        for (int64_t part = 0, parts = copy.part_count(most); part < parts; ++part)
            add_part(copy.part(part, most), {});
    }
    advance();
}

void Schedule::convert_on_host(Step &step) {
    const Copy *copy = &step.on_host;
    const int64_t widest = std::max(size_of(copy->from.type), size_of(copy->to.type));
    const int64_t most = grain_.piece_bytes / widest;
    if (!step.mask)
        return crew_.post(step.task, copy->part_count(most), [=](int64_t piece) {
            convert(copy->part(piece, most), Stores::kStreaming);
        });
    const int64_t rows = copy->to.rows, cols = ceil_div(most, rows);
    const int64_t items = items_within(most, copy->to), per_item = ceil_div(copy->to.cols, cols);
    const int64_t pieces = ceil_div(copy->to.count, items) * per_item;
    crew_.post(step.task, pieces, [=, mask = step.mask](int64_t piece) {
        const int64_t item = piece / per_item * items, col = piece % per_item * cols;
        const auto part_of = [&](const Matrix &x) {
            return x.items(item, items).block(0, col, rows, cols);
        };
        convert(part_of(copy->from), part_of(copy->to), mask.from(0, col), Stores::kStreaming);
    });
}

bool Schedule::fill(Lane lane) {
    Track &track = tracks_[lane];
    if (track.filled == track.added()) return false;
    Step &step = track.at(track.filled);
    if (step.staged) {
        if (track.free_chunks.empty()) return false;
        step.chunk = track.free_chunks.back();
        track.free_chunks.pop_back();

        const Matrix &on_device = lane == kUpload ? step.copy.to : step.copy.from;
        const Matrix chunk = on_device.dense_at(step.chunk, on_device.type, kHost);
        step.on_host = step.copy;
        (lane == kUpload ? step.on_host.to : step.on_host.from) = chunk;
        step.copy = lane == kUpload ? Copy{chunk, on_device} : Copy{on_device, chunk};
        if (lane == kUpload) convert_on_host(step);
    }
    ++track.filled;
    return true;
}

bool Schedule::issue(Lane lane) {
    Track &track = tracks_[lane];
    if (track.issued == track.filled || track.issued - track.landed == kMostInFlight[lane])
        return false;
    Step &step = track.at(track.issued);
    const auto is_issued = [&](Lane other) { return step.after[other] <= tracks_[other].issued; };
    if (!step.task.done() || !std::all_of(std::begin(kAllLanes), std::end(kAllLanes), is_issued))
        return false;

    for (const Lane other : kAllLanes) {
        if (step.after[other] <= std::max(tracks_[other].landed, track.held_for[other])) continue;
        call_.device.hold_back(lane, mark_of(other, step.after[other] - 1));
        track.held_for[other] = step.after[other];
    }
    call_.progress.output_changed |= step.writes_output;
    if (lane == kCompute)
        step.launch();
    else
        call_.device.copy(lane, step.copy);
    call_.device.set(mark_of(lane, track.issued++));
    if (step.staged && lane == kDownload) first_touch_.hurry(step.on_host.to.span().end);
    return true;
}

bool Schedule::land(Lane lane) {
    Track &track = tracks_[lane];
    if (track.landed == track.issued) return false;
    Step &step = track.at(track.landed);
    const bool needs_emptying = step.staged && lane == kDownload;
    if (needs_emptying && !first_touch_.is_ready(step.on_host.to.span().end)) return false;
    if (!call_.device.has_passed(mark_of(lane, track.landed))) return false;
    if (needs_emptying) {
        call_.progress.output_changed = true;
        convert_on_host(step);
    }
    ++track.landed;
    return true;
}

bool Schedule::retire(Lane lane) {
    Track &track = tracks_[lane];
    if (track.retired == track.landed || !track.steps.front().task.done()) return false;
    const Step &step = track.steps.front();
    if (step.chunk) track.free_chunks.push_back(step.chunk);
    share_ = std::max(share_, step.share);
    track.steps.pop_front();
    ++track.retired;
    return true;
}

bool Schedule::advance() {
    call_.progress.report(share_);
    bool moved = false;
    for (const Lane lane : kAllLanes) {
        moved |= issue(lane);
        moved |= land(lane);
        moved |= retire(lane);
        moved |= fill(lane);
    }
    return first_touch_.advance() || moved;
}

void Schedule::run_until_left(Lane lane, size_t steps) {
    run_until([&] { return tracks_[lane].steps.size() <= steps; });
}

template <class Test>
void Schedule::run_until(Test is_done) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point idle_since;
    for (unsigned idle_turns = 0; !is_done();) {
        if (advance()) {
            idle_turns = 0;
            continue;
        }
        if (idle_turns++ == 0) idle_since = Clock::now();
        const auto idle = Clock::now() - idle_since;
        const bool helps = crew_.awake() < kWorkersThatNeedNoHelp || idle > kPatience;
        if (helps && crew_.help()) continue;
        if (idle > kPatience)
            std::this_thread::sleep_for(kNap);
        else if (idle > kYieldAfter)
            std::this_thread::yield();
        else
            os::relax();
    }
}

} // namespace blasgpu::pipeline
