#pragma once

#include "pipeline/schedule.hpp"

namespace blasgpu::pipeline {

// Runs an operation that has a host operand, and returns when the result is in place. Only
// referenced elements are read and written. If the GPU cannot hold all of its operands, it fails
// with BLASGPU_ERROR_OUT_OF_MEMORY before it has done anything.
void perform(const Call &call, const Operation &operation, OperationKernels &kernels,
             size_t memory_limit);

} // namespace blasgpu::pipeline
