// Takes out of a result the NaNs that GEMM has put where they do not belong.
#include "cuda/kernels/sheet.cuh"

namespace blasgpu::cuda {
namespace {

using ResultSheet = Sheet<4, 2>;

template <class T>
__device__ bool is_nan(T value) {
    return isnan(magnitude(value));
}

template <class T>
__global__ void clear_if_zero(Factor<T> alpha, Stored<T> c, ResultSheet sheet) {
    follow_previous_kernel();
    if (!is_zero(alpha.get())) return;
    const auto patch = sheet.patch(c.runs);
    patch.for_each(
        [&](int p, int r) { store_if(patch.holds(p, r), c.data + patch.offset(p, r), T{}); });
}

// A triangle goes through GEMM with its zeros spelled out, and those meet any Inf or NaN of the
// other factor. On ordinary data, this only reads the result.
template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    repair(const BLASGPU_GRID_CONSTANT Stored<T> a, bool is_lower,
           const BLASGPU_GRID_CONSTANT Stored<T> b, const BLASGPU_GRID_CONSTANT Stored<T> c,
           Factor<T> alpha, ResultSheet sheet) {
    constexpr int places = ResultSheet::kPlaces;
    follow_previous_kernel();
    const auto patch = sheet.patch(c.runs);
    unsigned doubtful = 0;
    patch.for_each([&](int p, int r) {
        doubtful |= is_nan(load_if(patch.holds(p, r), c.data + patch.offset(p, r)))
                    << (r * places + p);
    });
    for (; doubtful; doubtful &= doubtful - 1) {
        const int bit = __ffs(doubtful) - 1;
        const int64_t i = patch.place(bit % places), j = patch.run(bit / places);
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
        const ResultSheet sheet(result.runs());
        launch<clear_if_zero<T>>(pass, sheet.blocks(), Factor<T>(alpha), Stored<T>(result), sheet);
    });
}

void queue_repair(Pass &pass, const Operation &product) {
    with_blas_type(product.type, [&](auto value) {
        using T = decltype(value);
        const ResultSheet sheet(product.c.runs());
        launch<repair<T>>(pass, sheet.blocks(), Stored<T>(product.a), product.a.is_lower(),
                          Stored<T>(product.b), Stored<T>(product.c), Factor<T>(product.alpha),
                          sheet);
    });
}

} // namespace blasgpu::cuda
