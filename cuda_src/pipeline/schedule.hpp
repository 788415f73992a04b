// Runs uploads, kernels and downloads side by side, with the result of running them in the order in
// which they were added. It knows nothing of any routine.
//
// The calling thread makes every call to the device, and polls. Workers only touch host memory.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "base/outcome.hpp"
#include "base/progress.hpp"
#include "pipeline/chunks.hpp"
#include "pipeline/first_touch.hpp"
#include "pipeline/turn.hpp"

namespace blasgpu::pipeline {

// For each lane, a count of its steps.
using StepCounts = std::array<int64_t, kLanes>;

// Device memory that more than one lane uses. A step waits for all earlier ones on its buffers.
struct Buffer {
    StepCounts last_use{};
};

// What a call lends to its schedule.
struct Call {
    Device &device;
    Copying copying;
    Progress &progress;
    Outcome &outcome;
};

// Sets `pinned` for a host matrix that can cross the link from where it is.
Matrix with_pinning_noted(Device &device, Matrix matrix);

class Schedule {
public:
    // Gets a turn, and all the host memory and threads that moving the operands will need.
    // `fresh` is an output that may have no pages yet, and that is written in full.
    Schedule(const Call &call, std::initializer_list<Matrix> inputs,
             std::initializer_list<Matrix> outputs, const Matrix &fresh = {});
    // Drops the steps that have not begun, and waits for the others.
    ~Schedule();

    // For what was in the compute lane before the call, which may use the operands or the
    // workspace.
    void wait_for_earlier_work();
    // Between a part of an operand, wherever that is, and a dense matrix in `buffer`.
    // A mask is for pageable host memory. What it hides may be overwritten in `buffer`.
    void load(const Matrix &from, const Matrix &to, Buffer &buffer, const Mask &mask = {});
    void store(const Matrix &from, const Matrix &to, Buffer &buffer, const Mask &mask = {});
    // `launch` queues work in the compute lane. Buffers may be NULL.
    void compute(std::initializer_list<Buffer *> buffers, bool writes_output,
                 std::function<void()> launch);
    // Issues the steps so far in the compute lane, so that the caller may queue work behind them.
    void catch_up();
    // The share of the call that is done when the steps so far are.
    void note_share(double share);
    void finish();

private:
    // Each step is filled, issued to the device, landed and retired, in its lane's order.
    struct Step {
        StepCounts after{};
        std::function<void()> launch; // in the compute lane
        Copy copy;                    // in the others
        bool staged = false;
        char *chunk = nullptr;
        Copy on_host; // between the chunk and the caller's array
        Mask mask;
        Task task;
        bool writes_output = false;
        double share = 0;
    };
    struct Track {
        std::deque<Step> steps; // those not yet retired
        int64_t filled = 0, issued = 0, landed = 0, retired = 0;
        StepCounts held_for{}; // the steps of other lanes that this one is known to follow
        std::vector<char *> free_chunks;

        int64_t added() const { return retired + int64_t(steps.size()); }
        Step &at(int64_t number) { return steps[number - retired]; }
    };

    Step &add(Lane lane, std::initializer_list<Buffer *> buffers);
    void add_transfer(Lane lane, const Matrix &from, const Matrix &to, const Mask &mask,
                      Buffer &buffer);
    void convert_on_host(Step &step);

    // Each returns whether a step moved.
    bool fill(Lane lane);
    bool issue(Lane lane);
    bool land(Lane lane);
    bool retire(Lane lane);
    bool advance();
    template <class Test>
    void run_until(Test is_done);
    void run_until_left(Lane lane, size_t steps);

    const Call call_;
    const Grain grain_;
    const std::optional<Turn> turn_; // a small call takes none
    Crew crew_;
    Chunks chunks_;
    FirstTouch first_touch_;
    std::array<Track, kLanes> tracks_;
    double share_ = 0;
    bool has_callers_work_ = false; // in the compute lane, which no step may follow yet
};

} // namespace blasgpu::pipeline
