#include "cuda/kernels/gemm/sm90/fp64_mma.cuh"
#include "cuda/kernels/gemm/sm90/launchers.hpp"

namespace blasgpu::cuda::sm90 {
namespace {

using fp64::Tiling;

// Type, rows, columns, step; rows and columns of a patch; slices, stages, blocks on a
// multiprocessor. More stages would take from the L1 cache, in which unaligned copies wait.
// clang-format off
using Tilings = Instances<
    Tiling<float,         128,  64,  16, 64, 32, 1, 5, 2, 4>,
    Tiling<float,          64,  64,  16, 32, 32, 1, 6, 2>,
    Tiling<float,          64,  64,  32, 32, 32, 2, 6, 1>,
    Tiling<float,         128,  32,  16, 32, 32, 1, 6, 2>,
    Tiling<float,          32, 128,  16, 32, 32, 1, 6, 2>,
    Tiling<float,         128,  16,  32, 32, 16, 1, 4, 2>,
    Tiling<float,          16, 128,  32, 16, 32, 1, 4, 2>,
    Tiling<float,          64,  32,  16, 32, 16, 1, 6, 3>,
    Tiling<float,          32,  64,  16, 32, 16, 1, 6, 3>,
    Tiling<float,          16, 128,  16, 16, 32, 1, 4, 3>,
    Tiling<float,          32,  32,  32, 16, 16, 1, 5, 3>,
    Tiling<float,          32,  32,  64, 32, 32, 4, 4, 2>,
    Tiling<float,          16,  16, 128, 16, 16, 4, 4, 2>,
    Tiling<double,        128, 128,  16, 64, 32, 1, 4, 1>,
    Tiling<double,        128,  64,  32, 64, 32, 2, 3, 1>,
    Tiling<double,         64, 128,  32, 64, 32, 2, 3, 1>,
    Tiling<double,         64,  64,  16, 32, 32, 1, 4, 2>,
    Tiling<double,         64,  64,  32, 32, 32, 2, 4, 1>,
    Tiling<double,        128,  16,  16, 32, 16, 1, 2, 3>,
    Tiling<double,         64,  32,  16, 32, 16, 1, 5, 2>,
    Tiling<double,         32,  64,  16, 32, 16, 1, 5, 2>,
    Tiling<double,         16, 128,  16, 16, 32, 1, 4, 2>,
    Tiling<double,         32,  32,  32, 16, 16, 1, 4, 2>,
    Tiling<double,         16,  16,  64, 16, 16, 4, 4, 2>,
    Tiling<ComplexFloat,   64,  64,  16, 16, 32, 1, 6, 1>,
    Tiling<ComplexFloat,   64,  16,  16, 16, 16, 1, 6, 2>,
    Tiling<ComplexFloat,   32,  32,  16, 16, 16, 1, 6, 2>,
    Tiling<ComplexFloat,   16,  64,  16, 16, 16, 1, 6, 2>,
    Tiling<ComplexFloat,   16,  16,  32, 16, 16, 4, 6, 2>,
    Tiling<ComplexDouble,  64,  64,  16, 16, 32, 1, 4, 1>,
    Tiling<ComplexDouble,  64,  16,  16, 16, 16, 1, 3, 2>,
    Tiling<ComplexDouble,  32,  32,  16, 16, 16, 1, 4, 2>,
    Tiling<ComplexDouble,  16,  64,  16, 16, 16, 1, 3, 2>,
    Tiling<ComplexDouble,  16,  16,  32, 16, 16, 4, 4, 2>>;
using ThreeProductTilings = Instances<
    Tiling<ComplexDouble,  64,  64,  16, 16, 32, 1, 4, 1, 4, true>>;
// clang-format on

// With this much, no two blocks fit on a multiprocessor.
template <class I>
constexpr int kLoneBlockBytes = std::max<int>(sizeof(typename I::SharedMemory), 115 * 1024);

template <class List>
void launch_chosen(const KernelCall &call) {
    List::with_chosen(call.choice, [&](auto tiling) {
        using I = decltype(tiling);
        const DeviceGemm<typename I::Element> gemm(call);
        const int multiprocessors = call.choice.gpu->multiprocessors;
        const int blocks =
            std::min<int64_t>(gemm.pieces.count(), multiprocessors * I::kBlocksPerMultiprocessor);
        // Blocks that start early crowd onto whichever multiprocessors have room first. That costs
        // more than the early start gains, unless they are brief.
        const bool spreads = blocks <= multiprocessors && gemm.k > 256;
        Launch::following(call, blocks, I::kThreads,
                          spreads ? kLoneBlockBytes<I> : sizeof(typename I::SharedMemory))(
            kOnHopper<fp64::gemm_fp64_mma<I>, kLoneBlockBytes<I>>, gemm,
            fp64::maps_of<I>(call.gemm));
    });
}

} // namespace

void launch_fp64_mma(const KernelCall &call) { launch_chosen<Tilings>(call); }

void launch_fp64_mma_3m(const KernelCall &call) { launch_chosen<ThreeProductTilings>(call); }

} // namespace blasgpu::cuda::sm90
