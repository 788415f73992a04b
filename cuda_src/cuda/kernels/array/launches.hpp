// The kernels for arrays of any rank. All arrays are on the GPU, and no input would be overwritten.
#pragma once

#include "array/map.hpp"
#include "array/reduction.hpp"
#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

void queue_map(const Pass &pass, const Map &problem);
void queue_reduce(Pass &pass, const Reduction &problem);

} // namespace blasgpu::cuda
