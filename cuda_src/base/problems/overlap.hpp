#pragma once

#include <functional>

#include "base/problems/gemm.hpp"
#include "base/progress.hpp"

namespace blasgpu {

// Runs a product whose host output overlaps an input as products that have no overlap, each into a
// temporary. That is of bounded size for A = A B and B = A B, and for a batch whose items overlap
// only their own inputs. Anything else, such as A = A A, needs all of its inputs until the end, and
// so a temporary as large as the output.
void multiply_apart(const Gemm &problem, Progress &progress,
                    const std::function<void(const Gemm &)> &multiply);

} // namespace blasgpu
