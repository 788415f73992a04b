// Queues an FP16, BF16 or TF32 product.
#include "cuda/kernels/gemm/formats/dense_lines.hpp"
#include "cuda/kernels/gemm/sm80/dense_recipe.cuh"
#include "cuda/kernels/gemm/sm80/launchers.hpp"

namespace blasgpu::cuda::sm80 {

namespace {

// Rows and columns; warps down and across; bytes of k in a stage; stages, and blocks on a
// multiprocessor.
template <class T>
using Recipes =
    Instances<DenseRecipe<T, 128, 256, 2, 4, 128, 2, 1>, DenseRecipe<T, 128, 64, 2, 2, 64, 4, 3>,
              DenseRecipe<T, 64, 64, 2, 2, 64, 5, 4>, DenseRecipe<T, 32, 32, 2, 2, 128, 3, 5>>;

template <class T>
void launch(const KernelCall &call) {
    Recipes<T>::with_chosen(call.choice, [&](auto recipe) {
        const Gemm &gemm = call.gemm;
        const auto [a, b] =
            recipe.kTakesAnyAlignment ? DenseLines{gemm.a, gemm.b.transposed()} : dense_lines(call);
        const DenseGemm<T> problem{DeviceGemm<T>(call), LineSet<T>(a), LineSet<T>(b), a.span().end,
                                   b.span().end};
        launch_main_loop<decltype(recipe)>(call, problem, problem.gemm.pieces.count());
    });
}

} // namespace

void launch_mma(const KernelCall &call) {
    with_compute_type(call.choice.type, [&](auto value) {
        if constexpr (sizeof value <= sizeof(float)) launch<decltype(value)>(call);
    });
}

} // namespace blasgpu::cuda::sm80
