#include "cuda/kernels/array/each_element.cuh"
#include "cuda/kernels/array/elements.cuh"
#include "cuda/kernels/array/launches.hpp"

namespace blasgpu::cuda {
namespace {

struct SeriesStep {
    Formula formula;
    Elements out;

    __device__ void operator()(const Offsets &at) const {
        formula.give(at[1], [&](auto value) { out.set(at[0], value); });
    }
};

} // namespace

void queue_verb(Pass &pass, const Series &problem) {
    queue_for_each(pass, problem.axes(), SeriesStep{problem.formula, Elements(problem.out)});
}

} // namespace blasgpu::cuda
