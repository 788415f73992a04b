#pragma once

#include "base/problems/gemm.hpp"
#include "base/progress.hpp"
#include "base/settings.hpp"

namespace blasgpu::cpu {

// Runs a product of host operands, and returns the name of its method.
const char *gemm(const Gemm &problem, const Settings &settings, Progress &progress);

} // namespace blasgpu::cpu
