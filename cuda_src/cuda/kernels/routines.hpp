// The families of kernels beside GEMM's. Each queues an operation on aligned device operands, of
// which no output overlaps an input.
#pragma once

#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

void queue_rotation(Pass &pass, const Operation &operation);
void queue_vector_pairs(Pass &pass, const Operation &operation);
void queue_reduction(Pass &pass, const Operation &operation);
void queue_matrix_vector(Pass &pass, const Operation &operation);
void queue_rank_update(Pass &pass, const Operation &operation);
void queue_vector_solve(Pass &pass, const Operation &operation);

// For the pairs that can_fuse() allows.
void queue_add_and_reduce(Pass &pass, const Operation &update, const Operation &reduction);
void queue_matrix_vector_and_dot(Pass &pass, const Operation &update, const Operation &dot);

// For a triangle of at most this order, or a batch of them.
constexpr int most_block_order(int64_t element_bytes) { return element_bytes > 8 ? 64 : 128; }
// With `finds_gpu_empty`, the kernel before it has left most multiprocessors free.
void queue_block_solve(Pass &pass, const Operation &operation, bool finds_gpu_empty = false);
// On Hopper, c = alpha a c for a real triangle of at most this order.
constexpr int kMostMultipliedOrder = 256;
void queue_block_product(Pass &pass, const Operation &product);

// What `to` stores becomes alpha times the matrix that `from` stands for. Both are dense, may be
// batches or one and the same, and need only the alignment of a real part.
void queue_pack(Pass &pass, Scalar alpha, const Operand &from, const Operand &to);
// A solve with an alpha in device memory has run even if that is 0, and a NaN in a must not count.
void queue_clear_if_zero(Pass &pass, Scalar alpha, const Operand &result);
// Finds each NaN of c = alpha a b again, from only the elements that the triangle a stores.
void queue_repair(Pass &pass, const Operation &product);

} // namespace blasgpu::cuda
