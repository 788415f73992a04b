// A product whose batch has more axes than one strided batch can take.
#pragma once

#include <functional>

#include "array/matmul.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

// `multiply` runs one strided batch.
Outcome run_batches(Context &context, const Matmul &problem, Progress &progress,
                    const std::function<Outcome(const Gemm &)> &multiply);

} // namespace blasgpu
