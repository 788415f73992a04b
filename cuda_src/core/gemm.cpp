#include "core/gemm.hpp"

#include <cmath>

#include "core/context.hpp"
#include "core/error.hpp"
#include "core/overlap.hpp"
#include "cpu/gemm.hpp"

namespace blasgpu {
namespace {

// Another way may be tried only while the output is as it was, or beta could apply twice.
bool can_start_over(const Error &error, const Progress &progress) {
    return error.status == BLASGPU_ERROR_OUT_OF_MEMORY && !progress.output_changed;
}

Outcome run_on_gpu(Context &context, const Gemm &gemm, const Placement &placement,
                   Progress &progress) {
    Outcome outcome;
    const auto multiply = [&](const Gemm &part) {
        context.gpu.gemm(placement.device, context.settings, part, placement.cpu_seconds, progress,
                         outcome);
    };
    try {
        multiply(gemm);
    } catch (const Error &error) {
        // An output that overlaps an input has to wait somewhere. The GPU has no room for it.
        if (!can_start_over(error, progress) || !gemm.d.on_host() || !gemm.output_overlaps_input())
            throw;
        outcome = {};
        multiply_apart(gemm, progress, multiply);
        outcome.streamed = true;
    }
    return outcome;
}

Outcome run_anywhere(Context &context, const Gemm &gemm, const Placement &placement,
                     Progress &progress) {
    const bool on_gpu = placement.device != kHost;
    if (gemm.changes_nothing()) return {on_gpu ? "cuda sgemm none" : "cpu sgemm none"};
    if (!on_gpu) return {cpu::gemm(gemm, context.settings, progress)};
    try {
        return run_on_gpu(context, gemm, placement, progress);
    } catch (const Error &error) {
        if (!can_start_over(error, progress) || std::isinf(placement.cpu_seconds)) throw;
    }
    progress.begin_part(0, 1);
    Outcome outcome{cpu::gemm(gemm, context.settings, progress)};
    outcome.short_of_memory = true;
    return outcome;
}

OutputState state_of_output(const Progress &progress) {
    return progress.output_changed ? OutputState::kPartlyOverwritten : OutputState::kUnchanged;
}

} // namespace

void run(Context &context, const Gemm &gemm, const Placement &placement) {
    Progress progress(context.observer);
    try {
        context.record(run_anywhere(context, gemm, placement, progress));
    } catch (Error &error) {
        error.output = state_of_output(progress);
        throw;
    } catch (const std::bad_alloc &) {
        throw HostMemoryError(state_of_output(progress));
    }
    progress.finish();
}

} // namespace blasgpu
