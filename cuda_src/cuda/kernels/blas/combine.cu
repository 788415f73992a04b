#include "cuda/kernels/blas/combine.hpp"

#include "base/arithmetic.hpp"
#include "cuda/kernels/any_type.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kThreads = 256;

__global__ void combine(Scalar alpha, Matrix x, Scalar beta, Matrix y, Epilogue epilogue,
                        Matrix to) {
    const int64_t index = int64_t(blockIdx.x) * kThreads + threadIdx.x;
    const int64_t run = index / to.rows, row = index - run * to.rows;
    const int64_t item = run / to.cols, col = run - item * to.cols;
    if (item >= to.count) return;

    const auto offset = [&](const Matrix &matrix) {
        return item * matrix.stride + col * matrix.ld + row * matrix.step;
    };
    ComplexDouble result{};
    const auto add_term = [&](const Scalar &scalar, const Matrix &matrix, bool is_first) {
        const ComplexDouble factor = read(scalar);
        if (!matrix.data || is_zero(factor)) return;
        const ComplexDouble value = read(matrix.data, matrix.type, offset(matrix));
        result = is_first ? scale(factor, value) : scale_add(factor, value, result);
    };
    add_term(alpha, x, true);
    add_term(beta, y, false);
    if (epilogue.bias)
        result = add(result, read(epilogue.bias, epilogue.type, epilogue.per_row ? row : col));
    if (epilogue.relu) result = rectified(result);
    write(to.data, to.type, offset(to), result);
}

} // namespace

void launch_combine(cudaStream_t stream, Scalar alpha, const Matrix &x, Scalar beta,
                    const Matrix &y, const Matrix &to, const Epilogue &epilogue) {
    Launch{stream, ceil_div(to.elements(), kThreads),
           kThreads}(kPortable<combine>, alpha, x.runs_as_columns(), beta, y.runs_as_columns(),
                     epilogue, to.runs_as_columns());
}

} // namespace blasgpu::cuda
