// CLBlast's products, loaded at run time. Their operands lie in a session's buffers.
#pragma once

#include "base/problems/gemm.hpp"

namespace blasgpu::opencl {

class Session;

// Why it cannot be loaded, or NULL.
const char *why_no_clblast();

// Queues d = alpha a b + beta d. No size may be 0, and a conjugated factor must be row-major.
void multiply(Session &session, const Gemm &on_device);
// The same for one triangle of d. It also writes parts of the other.
void multiply_triangle(Session &session, const Gemm &on_device, bool is_lower);

} // namespace blasgpu::opencl
