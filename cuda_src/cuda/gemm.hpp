#pragma once

#include "cuda/plan.hpp"
#include "cuda/queue.hpp"

namespace blasgpu::cuda {

// Queues a product of device operands, and does not wait. Returns the kernel that it took:
// `wanted`, or the FMA kernel if that has no room.
KernelChoice queue_gemm(Queue &queue, const Gemm &problem, const KernelChoice &wanted,
                        size_t memory_limit);

} // namespace blasgpu::cuda
