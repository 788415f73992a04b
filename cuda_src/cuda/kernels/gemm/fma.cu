#include "cuda/kernels/gemm/fma.cuh"
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

using fma::Layouts;

template <class T, Layouts Known>
__global__ void __launch_bounds__(T::kThreads, T::kBlocksPerMultiprocessor)
    gemm_fma(const BLASGPU_GRID_CONSTANT DeviceGemm<typename T::Element> gemm) {
    __shared__ fma::SharedMemory<T> shared;
    const Piece piece = gemm.pieces[blockIdx.x];
    let_next_kernel_start();
    wait_for_previous_kernel();
    fma::Patch<T> patch;
    fma::accumulate<T, Known>(patch, shared, gemm, piece, piece.row, [](int64_t) {});
    with_target(gemm, piece, [&](const auto &target) {
        fma::write_tile(patch, shared, target, [](int, int) { return true; });
    });
}

using fma::Tiling;

// Type, rows, columns, step, slices, rows and columns of a patch, blocks on a multiprocessor.
using Tilings = Instances<fma::LargeTile<float>,                        //
                          Tiling<float, 64, 64, 32, 4, 8, 8, 2>,        //
                          Tiling<float, 64, 32, 32, 8, 8, 8, 2>,        //
                          fma::WideTile<double>,                        //
                          Tiling<double, 64, 32, 16, 4, 8, 8, 2>,       //
                          fma::WideTile<ComplexFloat>,                  //
                          Tiling<ComplexFloat, 64, 32, 16, 4, 8, 8, 2>, //
                          Tiling<ComplexDouble, 32, 32, 8, 1, 4, 4, 4>, //
                          fma::LargeTile<__half>,                       //
                          fma::LargeTile<__nv_bfloat16>>;

} // namespace

void launch_fma(const KernelCall &call) {
    Tilings::with_chosen(call.choice, [&](auto tiling) {
        using T = decltype(tiling);
        const DeviceGemm<typename T::Element> gemm(call);
        fma::with_layouts<T>(gemm, [&](auto known) {
            Launch::following(call, gemm.pieces.count(),
                              T::kThreads)(kPortable<gemm_fma<T, known.value>>, gemm);
        });
    });
}

} // namespace blasgpu::cuda
