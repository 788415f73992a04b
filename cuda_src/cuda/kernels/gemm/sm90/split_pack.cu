// On Hopper, the team that packs a bundle of lines is a cluster.
#include "cuda/kernels/gemm/sm90/split_steps.cuh"
#include "cuda/kernels/gemm/split/pack.cuh"
#include "cuda/kernels/sm90/ptx.cuh"

namespace blasgpu::cuda::sm90 {

namespace {

using namespace pack;

struct Cluster {
    static constexpr int kMostBlocks = 8, kBlocksPerMultiprocessor = 2;

    Survey of_block[kMostBlocks][kBundleLines];
    Barrier all_sent;

    __device__ static void sync() { cluster_sync(); }

    __device__ void start(const Grid &grid) {
        if (threadIdx.x == 0) {
            all_sent.init(1);
            all_sent.arrive_expecting((grid.cluster_blocks.value() - 1) * sizeof(of_block[0]));
            Barrier::publish_inits();
        }
        cluster_arrive(); // no block may send to another before this
    }

    template <class Sum>
    __device__ void share(const Place &at, Sum sum_of_block) {
        cluster_wait();
        if (at.warp >= at.blocks.value()) return;
        const Survey sum = sum_of_block();
        Survey &own = of_block[at.rank][at.lane];
        if (at.warp == 0)
            own = sum;
        else
            send_to_block(at.blocks.remainder(at.rank + at.warp), &own,
                          reinterpret_cast<const uint4 &>(sum), all_sent);
    }

    __device__ Survey total(const Place &at) {
        all_sent.wait(0);
        Survey whole = Survey::of_nothing();
#pragma unroll 1
        for (unsigned block = 0; block < at.blocks.value(); ++block)
            whole.add(of_block[block][at.lane]);
        return whole;
    }
};

} // namespace

template <class T>
void launch_pack(const KernelCall &call, const SplitGemm<T> &split) {
    const Grid grid = grid_for<Cluster>(call, split);
    Launch::following(call, blocks_for(split, grid), kThreads, 0,
                      grid.cluster_blocks.value())(kOnHopper<split_pack<T, Cluster>>, split, grid);
}

template void launch_pack(const KernelCall &, const SplitGemm<float> &);
template void launch_pack(const KernelCall &, const SplitGemm<ComplexFloat> &);

} // namespace blasgpu::cuda::sm90
