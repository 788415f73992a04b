// A call on a GPU: the copies that keep its scalars and bias safe, and the cuts that make it fit.
#pragma once

#include "base/error.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

// Another way may be tried only while the output is as it was, or beta could apply twice.
inline bool can_start_over(const Error &error, const Progress &progress) {
    return error.status == BLASGPU_ERROR_OUT_OF_MEMORY && !progress.output_changed;
}

struct Fusion {
    const Operation &update, &reduction;
};

Outcome run_on_gpu(Context &, const Placement &, const Gemm &, Progress &);
Outcome run_on_gpu(Context &, const Placement &, const Operation &, Progress &);
Outcome run_on_gpu(Context &, const Placement &, const Fusion &, Progress &);

} // namespace blasgpu
