// One call on an OpenCL device: host operands go up, and the result comes down.
#pragma once

#include "base/problems/operation.hpp"
#include "base/progress.hpp"
#include "opencl/session.hpp"

namespace blasgpu::opencl {

// Each returns whether the operands had to be cut to fit the device.
bool run(Session &session, const Gemm &gemm, Progress &progress);
// No input may be overwritten.
bool run(Session &session, const Operation &level_3, Progress &progress);

} // namespace blasgpu::opencl
