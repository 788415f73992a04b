#include "cuda/kernels/combine.hpp"

#include "core/arithmetic.hpp"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kThreads = 256;

// The types are told apart at run time, which costs little beside the wait for memory.
__device__ ComplexDouble read(const void *data, blasgpu_type type, int64_t index) {
    return with_type(type, [&](auto element) -> ComplexDouble {
        using T = decltype(element);
        const T value = static_cast<const T *>(data)[index];
        if constexpr (std::is_same_v<T, Half>)
            return {__half2float(__ushort_as_half(value.bits)), 0};
        else if constexpr (std::is_same_v<T, BFloat16>)
            return {__bfloat162float(__ushort_as_bfloat16(value.bits)), 0};
        else if constexpr (std::is_arithmetic_v<T>)
            return {double(value), 0};
        else
            return {value.re, value.im};
    });
}

__device__ void write(void *data, blasgpu_type type, int64_t index, ComplexDouble value) {
    const auto put = [&](auto element) { static_cast<decltype(element) *>(data)[index] = element; };
    switch (type) {
    case BLASGPU_TYPE_F64: return put(value.x);
    case BLASGPU_TYPE_F16: return put(__double2half(value.x));
    case BLASGPU_TYPE_BF16: return put(__double2bfloat16(value.x));
    case BLASGPU_TYPE_COMPLEX_F32: return put(Complex<float>{float(value.x), float(value.y)});
    case BLASGPU_TYPE_COMPLEX_F64: return put(Complex<double>{value.x, value.y});
    default: return put(float(value.x));
    }
}

__global__ void combine(Scalar alpha, Matrix x, Scalar beta, Matrix y, Matrix to) {
    const int64_t index = int64_t(blockIdx.x) * kThreads + threadIdx.x;
    const int64_t run = index / to.rows, row = index - run * to.rows;
    const int64_t item = run / to.cols, col = run - item * to.cols;
    if (item >= to.count) return;

    const auto offset = [&](const Matrix &matrix) {
        return item * matrix.stride + col * matrix.ld + row * matrix.step;
    };
    ComplexDouble result{};
    const auto add_term = [&](const Scalar &scalar, const Matrix &matrix, bool is_first) {
        const ComplexDouble factor =
            scalar.on_device
                ? conjugate_if(scalar.conjugated, read(scalar.on_device, scalar.type, 0))
                : ComplexDouble{scalar.re, scalar.im};
        if (!matrix.data || is_zero(factor)) return;
        const ComplexDouble value = read(matrix.data, matrix.type, offset(matrix));
        result = is_first ? scale(factor, value) : scale_add(factor, value, result);
    };
    add_term(alpha, x, true);
    add_term(beta, y, false);
    write(to.data, to.type, offset(to), result);
}

} // namespace

void load_combine() { load(combine); }

void launch_combine(cudaStream_t stream, Scalar alpha, const Matrix &x, Scalar beta,
                    const Matrix &y, const Matrix &to) {
    Launch{stream, ceil_div(to.elements(), kThreads), kThreads}(
        combine, alpha, x.runs_as_columns(), beta, y.runs_as_columns(), to.runs_as_columns());
}

} // namespace blasgpu::cuda
