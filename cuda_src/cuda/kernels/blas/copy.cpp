#include "cuda/kernels/blas/copy.hpp"

#include <algorithm>

#include "cuda/kernels/blas/combine.hpp"
#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/pinned.hpp"

namespace blasgpu::cuda {
namespace {

Matrix for_kernels(Matrix matrix) {
    if (matrix.on_host()) matrix.data = address_on_gpu(matrix.data);
    return matrix;
}

} // namespace

void queue_copy(cudaStream_t stream, const Copy &copy) {
    constexpr const char *doing = "copying an operand";
    const auto &[from, to] = copy;
    const int64_t element = size_of(from.type);
    const int64_t largest_pitch = INT32_MAX / element; // CUDA's limit
    const bool same_type = from.type == to.type;
    if (same_type && from.dense() && to.dense())
        check(cudaMemcpyAsync(to.data, from.data, from.bytes(), cudaMemcpyDefault, stream), doing);
    else if (same_type && to.count == 1 && from.plain() && to.plain() &&
             std::max(from.ld, to.ld) <= largest_pitch)
        check(cudaMemcpy2DAsync(to.data, to.ld * element, from.data, from.ld * element,
                                from.rows * element, from.cols, cudaMemcpyDefault, stream),
              doing);
    else
        launch_combine(stream, Scalar{1}, for_kernels(from), {}, {}, for_kernels(to));
}

} // namespace blasgpu::cuda
