// Takes out of a result the NaNs that GEMM has put where they do not belong.
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kRunsEach = 8;

template <class T>
__device__ bool is_nan(T value) {
    return isnan(magnitude(value));
}

template <class T>
__global__ void clear_if_zero(Factor<T> alpha, Stored<T> c, Sheet<kRunsEach> sheet) {
    follow_previous_kernel();
    if (!is_zero(alpha.get())) return;
    for (int64_t j = sheet.first_run(); j < sheet.first_run() + kRunsEach; ++j)
        store_if(c.runs.holds(sheet.place(), j), c.in_run(sheet.place(), j), T{});
}

// A triangle goes through GEMM with its zeros spelled out, and those meet any Inf or NaN of the
// other factor. On ordinary data, this only reads the result.
template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    repair(const __grid_constant__ Stored<T> a, bool is_lower, const __grid_constant__ Stored<T> b,
           const __grid_constant__ Stored<T> c, Factor<T> alpha, Sheet<kRunsEach> sheet) {
    follow_previous_kernel();
    const int64_t i = sheet.place(), first_j = sheet.first_run();
    unsigned doubtful = 0;
#pragma unroll
    for (int e = 0; e < kRunsEach; ++e) {
        const bool exists = i < c.runs.length && first_j + e < c.runs.count;
        doubtful |= is_nan(load_if(exists, c.data + (first_j + e) * c.runs.pitch + i)) << e;
    }
    for (; doubtful; doubtful &= doubtful - 1) {
        const int64_t j = first_j + __ffs(doubtful) - 1;
        const int64_t row = c.row_major ? j : i, col = c.row_major ? i : j;
        T sum = scale(a.diagonal(row), *b.at(row, col));
        const int64_t end = is_lower ? row : a.runs.length;
        for (int64_t k = is_lower ? 0 : row + 1; k < end && !is_nan(sum); ++k)
            sum = multiply_add(conjugate_if(a.conjugated, *a.at(row, k)), *b.at(k, col), sum);
        if (!is_nan(sum)) *c.at(row, col) = scale(alpha.get(), sum);
    }
}

} // namespace

void queue_clear_if_zero(Pass &pass, Scalar alpha, const Operand &result) {
    with_blas_type(result.matrix.type, [&](auto value) {
        using T = decltype(value);
        const Sheet<kRunsEach> sheet(result.runs());
        launch<clear_if_zero<T>>(pass, sheet.blocks(), Factor<T>(alpha), Stored<T>(result), sheet);
    });
}

void queue_repair(Pass &pass, const Operation &product) {
    with_blas_type(product.type, [&](auto value) {
        using T = decltype(value);
        const Stored<T> c(product.c);
        const Sheet<kRunsEach> sheet(c.runs);
        launch<repair<T>>(pass, sheet.blocks(), Stored<T>(product.a), product.a.is_lower(),
                          Stored<T>(product.b), c, Factor<T>(product.alpha), sheet);
    });
}

} // namespace blasgpu::cuda
