// rotg and rotmg, for values in device memory.
#include "base/problems/make_rotation.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

template <class T>
__global__ void make_rotation_once(RotationMaker<T> make) {
    follow_previous_kernel();
    if (threadIdx.x == 0) make();
}

} // namespace

void queue_rotation(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using Given = decltype(value);
        using T = std::conditional_t<kIsComplex<Given>, Complex<PartOf<Given>>, Given>;
        launch<make_rotation_once<T>>(pass, 1, RotationMaker<T>(operation));
    });
    pass.outcome.method = "scalar";
}

} // namespace blasgpu::cuda
