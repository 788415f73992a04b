// Level 3 on device operands, by way of the GEMM kernels.
#pragma once

#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

// It may be a batch, and so may a solve.
void queue_general_product(Pass &pass, const Operation &operation);
void queue_mirrored_product(Pass &pass, const Operation &operation);
void queue_triangular_product(Pass &pass, const Operation &operation);
void queue_rank_k(Pass &pass, const Operation &operation);
void queue_solve(Pass &pass, const Operation &operation);

} // namespace blasgpu::cuda
