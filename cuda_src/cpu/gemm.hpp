#pragma once

#include "core/gemm.hpp"
#include "core/progress.hpp"

namespace blasgpu::cpu {

// Runs a product of host operands, and returns the name of the path taken.
const char *gemm(const Gemm &problem, Progress &progress);

} // namespace blasgpu::cpu
