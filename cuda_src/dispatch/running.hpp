// What every call does around its work: the CPU steps in where it may, and the path is recorded.
#pragma once

#include <cmath>

#include "dispatch/gpu_call.hpp"

namespace blasgpu {

template <class Problem>
Outcome run_on_device(Context &context, const Problem &problem, const Placement &placement,
                      Progress &progress) {
    if constexpr (std::is_same_v<Problem, Gemm> || std::is_same_v<Problem, Operation>)
        if (placement.opencl_device)
            return context.opencl.run(*placement.opencl_device, context.settings, problem,
                                      progress);
    return run_on_gpu(context, placement, problem, progress);
}

template <class Problem, class OnCpu>
Outcome run_anywhere(Context &context, const Problem &problem, const Placement &placement,
                     Progress &progress, OnCpu on_cpu) {
    const auto run_on_cpu = [&] {
        if (context.declines_cpu()) fail(BLASGPU_ERROR_DECLINED, kDeclined);
        return on_cpu();
    };
    if (placement.is_cpu()) return {run_on_cpu()};
    try {
        Outcome outcome = run_on_device(context, problem, placement, progress);
        outcome.backend = placement.backend();
        return outcome;
    } catch (const Error &error) {
        if (!can_start_over(error, progress) || std::isinf(placement.cpu_seconds)) throw;
    }
    progress.begin_part(0, 1);
    Outcome outcome{run_on_cpu()};
    outcome.short_of_memory = true;
    return outcome;
}

inline OutputState state_of_output(const Progress &progress) {
    return progress.output_changed ? OutputState::kPartlyOverwritten : OutputState::kUnchanged;
}

template <class Body>
void run_and_record(Context &context, const char *routine, bool changes_nothing,
                    const Placement &placement, Body body) {
    if (changes_nothing) return context.record(routine, {"none", placement.backend()});
    Progress progress(context.observer);
    try {
        context.record(routine, body(progress));
    } catch (Error &error) {
        error.output = state_of_output(progress);
        throw;
    } catch (const std::bad_alloc &) {
        throw HostMemoryError(state_of_output(progress));
    }
    progress.finish();
}

} // namespace blasgpu
