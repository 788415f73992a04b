// One walk through the kernels of an operation. A rehearsal launches nothing, and finds out how
// much workspace they need. So a call can get all of that before it changes its output.
#pragma once

#include "base/arithmetic.hpp"
#include "base/outcome.hpp"
#include "base/problems/operation.hpp"
#include "base/problems/solver.hpp"
#include "cuda/plan/rates.hpp"
#include "cuda/runtime/queue.hpp"

namespace blasgpu::cuda {

class Pass {
public:
    static Pass rehearsal(Queue &queue, const Settings &settings, Outcome &outcome) {
        // Any address that is aligned like the workspace, and no operand's, tells what a kernel
        // must pack.
        return {queue, settings, outcome, reinterpret_cast<char *>(uintptr_t(1) << 62), true};
    }
    Pass(Queue &queue, const Settings &settings, Outcome &outcome, char *workspace,
         bool is_rehearsal = false)
        : queue(queue), settings(settings), outcome(outcome),
          gpu(as_planned(properties(queue.device), settings)), is_rehearsal(is_rehearsal),
          workspace_(workspace) {}

    // Workspace that stays taken, and some that the next request takes over.
    void *take(int64_t bytes) {
        char *memory = borrow(bytes);
        taken_ += round_up(bytes, kAlignment);
        return memory;
    }
    char *borrow(int64_t bytes) {
        most_taken_ = std::max(most_taken_, taken_ + bytes);
        return workspace_ + taken_;
    }
    // What `body` takes is free again afterwards.
    template <class Body>
    void in_scope(Body body) {
        const int64_t before = taken_;
        body();
        taken_ = before;
    }
    int64_t taken() const { return taken_; }
    size_t workspace_bytes() const { return most_taken_; }

    // Asks the algorithms to work in pieces that need no more. A piece that cannot be cut may.
    void keep_within(int64_t bytes) { budget_ = bytes; }
    bool has_budget() const { return budget_ != INT64_MAX; }
    int64_t room() const { return std::max<int64_t>(0, budget_ - taken_); }

    Queue &queue;
    const Settings &settings;
    Outcome &outcome;
    const DeviceProperties &gpu;
    const bool is_rehearsal;
    Tolerance tolerance = Tolerance::kUsual; // for the products of level 3
    Crossing *crossing = nullptr;

private:
    static constexpr uintptr_t kAlignment = 256;

    char *const workspace_;
    int64_t taken_ = 0, most_taken_ = 0, budget_ = INT64_MAX;
};

} // namespace blasgpu::cuda
