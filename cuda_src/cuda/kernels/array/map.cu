#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/array/map.cuh"

namespace blasgpu::cuda {

void queue_map(const Pass &pass, const Map &problem) {
    if (queued_as_logic(pass, problem)) return;
    const Term &x = problem.terms[0];
    if (problem.op == BLASGPU_COPY && is_half(problem.out.type) &&
        x.array.type == problem.out.type && x.array.data && x.factor.is(1)) {
        Map of_bits = problem; // which a NaN would not keep on its way through a float
        of_bits.out.type = of_bits.terms[0].array.type = BLASGPU_TYPE_U16;
        return queue_map(pass, of_bits);
    }
    switch (problem.facts().group) {
    case Group::kShort: return mapping::queue_group<Group::kShort>(pass, problem);
    case Group::kTernary: return mapping::queue_group<Group::kTernary>(pass, problem);
    case Group::kLong: return mapping::queue_long(pass, problem);
    }
}

} // namespace blasgpu::cuda
