// What the kernels beside GEMM's compute, on the host.
#pragma once

#include "gpu/device.hpp"

namespace simulated {

// Levels 1 and 2. Level 3 is left to the real cuda/ops.
void perform(const blasgpu::Operation &operation);

// These four as cuda/kernels/routines.hpp describes them.
void solve(Value alpha, const blasgpu::Operand &a, const blasgpu::Operand &c);
void multiply_in_place(Value alpha, const blasgpu::Operand &a, const blasgpu::Operand &c);
void pack(Value alpha, blasgpu::Operand from, blasgpu::Operand to);
void repair(const blasgpu::Operation &product);

// It reads its inputs and scalars while it writes, so that an overlap does harm.

} // namespace simulated
