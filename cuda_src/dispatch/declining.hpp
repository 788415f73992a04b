// The calls that a context leaves to its caller's own BLAS: see blasgpu_set_gpu_only and
// blasgpu_set_guest.
#pragma once

#include "base/problems/pointer_batch.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

bool guest_declines(const Settings &, const Gemm &, const Placement &);
bool guest_declines(const Settings &, const PointerBatch &, const Placement &);
bool guest_declines(const Settings &, const Operation &, const Placement &);

template <class Problem>
bool declines(const Context &context, const Problem &problem, const Placement &placement) {
    return (placement.is_cpu() && context.declines_cpu()) ||
           (context.settings.is_guest && guest_declines(context.settings, problem, placement));
}

} // namespace blasgpu
