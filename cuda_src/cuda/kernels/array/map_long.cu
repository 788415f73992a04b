// The long operators take as long to compile as all others, and so have a file of their own.
#include "cuda/kernels/array/map.cuh"

namespace blasgpu::cuda::mapping {

void queue_long(const Pass &pass, const Map &problem) { queue_group<Group::kLong>(pass, problem); }

} // namespace blasgpu::cuda::mapping
