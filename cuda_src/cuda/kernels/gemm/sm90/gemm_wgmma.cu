// Queues an FP16, BF16 or TF32 product, after packing any operand that TMA cannot read as it is.
#include "cuda/kernels/gemm/formats/dense_lines.cuh"
#include "cuda/kernels/gemm/sm90/launchers.hpp"
#include "cuda/kernels/gemm/sm90/wgmma_recipe.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

using Recipes = Instances<WgmmaRecipe<__half, 256, 2>, WgmmaRecipe<__nv_bfloat16, 256, 2>, //
                          WgmmaRecipe<__half, 192, 2>, WgmmaRecipe<__nv_bfloat16, 192, 2>, //
                          WgmmaRecipe<__half, 128, 1>, WgmmaRecipe<__nv_bfloat16, 128, 1>, //
                          WgmmaRecipe<float, 256, 2>, WgmmaRecipe<float, 128, 1>,          //
                          WgmmaRecipe<ComplexFloat, 256, 2>>;

bool needs_packing(const Matrix &lines) {
    return is_complex(lines.type) || !has_tensor_map(lines) ||
           (!is_half(lines.type) && !lines.row_major);
}

// Takes any memory that it needs from the front of `room`.
template <class T>
Matrix readable_lines(const KernelCall &call, Side side, char *&room) {
    const Matrix lines = lines_of(call.gemm, side);
    if (!needs_packing(lines)) return lines;
    const Matrix packed = packed_form(call.gemm, side, room);
    room += bytes_of(packed);
    Launch::following(call, ceil_div(bytes_of(packed) / kLineChunkBytes, kPackThreads),
                      kPackThreads)(kOnHopper<pack_lines<T>>, LineSet<T>(lines), side,
                                    call.gemm.k(), packed);
    return packed;
}

} // namespace

size_t wgmma_packed_bytes(const Gemm &gemm) {
    size_t bytes = 0;
    for (const Side side : {Side::kA, Side::kB})
        if (needs_packing(lines_of(gemm, side))) bytes += bytes_of(packed_form(gemm, side));
    return bytes;
}

size_t most_wgmma_packed_bytes(const GemmShape &shape, blasgpu_type type) {
    return bytes_of(packed_form(shape, type, Side::kA)) +
           bytes_of(packed_form(shape, type, Side::kB));
}

void launch_wgmma(const KernelCall &call) {
    Recipes::with_chosen(call.choice, [&](auto recipe) {
        using T = typename decltype(recipe)::Element;
        char *room = call.packed;
        const Matrix a = readable_lines<T>(call, Side::kA, room);
        const Matrix b = readable_lines<T>(call, Side::kB, room);
        const Matrix &d = call.gemm.d;
        const bool has_d_map = is_half(d.type) && has_whole_vectors(d) && has_tensor_map(d);
        const MappedGemm<T> problem{
            tensor_map(a),       tensor_map(b), has_d_map ? tensor_map(d) : CUtensorMap{},
            DeviceGemm<T>(call), has_d_map,     a.row_major,
            b.row_major};
        launch_main_loop<decltype(recipe)>(call, problem, problem.gemm.pieces.count());
    });
}

} // namespace blasgpu::cuda::sm90
