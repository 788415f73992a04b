#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/array/map.cuh"

namespace blasgpu::cuda {

void queue_map(const Pass &pass, const Map &problem) {
    switch (problem.facts().group) {
    case Group::kShort: return mapping::queue_group<Group::kShort>(pass, problem);
    case Group::kTernary: return mapping::queue_group<Group::kTernary>(pass, problem);
    case Group::kLong: return mapping::queue_long(pass, problem);
    }
}

} // namespace blasgpu::cuda
