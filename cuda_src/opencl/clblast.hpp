// CLBlast's products. Their operands lie in a session's buffers.
#pragma once

#include "base/problems/gemm.hpp"
#include "opencl/session.hpp"

namespace blasgpu::opencl {

// Queues d = alpha a b + beta d. No size may be 0, and a conjugated factor must be row-major.
void multiply(Session &session, const Gemm &on_device);
// The same for one triangle of d. It also writes parts of the other.
void multiply_triangle(Session &session, const Gemm &on_device, bool is_lower);

} // namespace blasgpu::opencl
