// A call on a GPU: the copies that keep its scalars and bias safe, and the cuts that make it fit.
#pragma once

#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

// Another way may be tried only while the output is as it was, or beta could apply twice.
inline bool can_start_over(const Error &error, const Progress &progress) {
    return error.status == BLASGPU_ERROR_OUT_OF_MEMORY && !progress.output_changed;
}

// Runs a part of a call. Returns false, with nothing done, if that does not fit and `can_be_cut()`.
template <class Run, class CanBeCut>
bool run_unless_too_large(Progress &progress, Run run, CanBeCut can_be_cut) {
    const bool earlier_parts_changed_output = std::exchange(progress.output_changed, false);
    try {
        run();
    } catch (const Error &error) {
        const bool is_untouched = can_start_over(error, progress);
        progress.output_changed |= earlier_parts_changed_output;
        if (is_untouched && can_be_cut()) return false;
        throw;
    } catch (...) {
        progress.output_changed |= earlier_parts_changed_output;
        throw;
    }
    progress.output_changed = true;
    return true;
}

inline bool cpu_can_step_in(const Placement &placement, const Progress &progress) {
    return !std::isinf(placement.cpu_seconds) && !progress.output_changed;
}

// Smaller parts than these would take longer than the CPU, or next to for ever.
constexpr int64_t kLeastPartBytesBesideCpu = 32 << 20, kLeastPartBytes = 4 << 10;

struct Fusion {
    const Operation &update, &reduction;
};

Outcome run_on_gpu(Context &, const Placement &, const Gemm &, Progress &);
// As a step of a larger call, it takes the progress from one share to another.
Outcome run_on_gpu(Context &, const Placement &, const Operation &, Progress &, double from = 0,
                   double to = 1);
Outcome run_on_gpu(Context &, const Placement &, const Fusion &, Progress &);

} // namespace blasgpu
