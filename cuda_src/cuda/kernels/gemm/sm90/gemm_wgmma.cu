// Queues an FP16, BF16 or TF32 product.
#include "cuda/kernels/gemm/sm90/launchers.hpp"
#include "cuda/kernels/gemm/sm90/wgmma_recipe.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

using Recipes = Instances<WgmmaRecipe<__half, 256, 2>, WgmmaRecipe<__nv_bfloat16, 256, 2>, //
                          WgmmaRecipe<__half, 192, 2>, WgmmaRecipe<__nv_bfloat16, 192, 2>, //
                          WgmmaRecipe<__half, 128, 1>, WgmmaRecipe<__nv_bfloat16, 128, 1>, //
                          WgmmaRecipe<float, 256, 2>, WgmmaRecipe<float, 128, 1>,          //
                          WgmmaRecipe<ComplexFloat, 256, 2>>;

} // namespace

void launch_wgmma(const KernelCall &call) {
    Recipes::with_chosen(call.choice, [&](auto recipe) {
        using T = typename decltype(recipe)::Element;
        const auto [a, b] = dense_lines(call);
        const Matrix &d = call.gemm.d;
        const bool has_d_map = is_half(d.type) && has_whole_vectors(d) && has_readable_runs(d);
        const MappedGemm<T> problem{
            tensor_map(a),       tensor_map(b), has_d_map ? tensor_map(d) : CUtensorMap{},
            DeviceGemm<T>(call), has_d_map,     a.row_major,
            b.row_major};
        launch_main_loop<decltype(recipe)>(call, problem, problem.gemm.pieces.count());
    });
}

} // namespace blasgpu::cuda::sm90
