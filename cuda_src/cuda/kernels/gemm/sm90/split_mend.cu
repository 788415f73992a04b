// The mend on Hopper, where two warpgroups of their own split the operands for the wide format.
#include "cuda/kernels/gemm/sm90/split_steps.cuh"
#include "cuda/kernels/gemm/sm90/split_wide_fill.cuh"
#include "cuda/kernels/gemm/split/mend.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

constexpr int kThreads = kTileThreads + 2 * kWarpgroupThreads, kWarps = kThreads / 32;
constexpr int kSplitterRegisters = 88, kTileRegisters = 168;
// The splitters leave theirs to the FMA kernel.
constexpr int kLeastRegisters = 24, kFmaRegisters = 232;
static_assert((kSplitterRegisters + kTileRegisters) * kTileThreads <= 65536 &&
              (kLeastRegisters + kFmaRegisters) * kTileThreads <= 65536);

template <class T>
using Memory = MendMemory<T, wide::Ring::Memory, kWarps, plain::kPatchReals>;

template <class T>
__global__ void __launch_bounds__(kThreads, 1)
    split_mend(const __grid_constant__ SplitGemm<T> split) {
    extern __shared__ __align__(1024) char shared_bytes[];
    auto &memory = *reinterpret_cast<Memory<T> *>(shared_bytes);
    wait_for_previous_kernel();
    let_next_kernel_start();
    if (!repair_and_list(split, memory)) return;
    if (threadIdx.x == 0) memory.wide.ring.init(kWarps - kTileThreads / 32, kTileThreads / 32);
    __syncthreads();
    const int group = warpgroup_index();
    wide::Ring ring(memory.wide.ring);
    if (group >= kConsumerGroups) {
        shrink_registers_to<kSplitterRegisters>();
        for_each_wide_tile(split, memory, [&](const Work &work, bool is_beyond) {
            if (is_beyond) return;
            if (group == kConsumerGroups)
                wide::produce<Side::kA>(split, work, ring);
            else
                wide::produce<Side::kB>(split, work, ring);
        });
        shrink_registers_to<kLeastRegisters>();
    } else {
        grow_registers_to<kTileRegisters>();
        compute_wide_tiles(split, memory, group,
                           [&](SplitSums &sums, const Work &work, Carry &carry) {
                               wide::accumulate<T>(sums, work, ring, carry, group);
                           });
        // From here on, the block's barriers count only these threads, as the others have left.
        __syncthreads();
        if (!memory.has_failures) return;
        grow_registers_to<kFmaRegisters>();
        compute_plain_tiles(split, memory);
    }
}

} // namespace

template <class T>
void launch_mend(const KernelCall &call, const SplitGemm<T> &split) {
    Launch::following(call, call.choice.gpu->multiprocessors, kThreads,
                      sizeof(Memory<T>))(kOnHopper<split_mend<T>, sizeof(Memory<T>)>, split);
}

template void launch_mend(const KernelCall &, const SplitGemm<float> &);
template void launch_mend(const KernelCall &, const SplitGemm<ComplexFloat> &);

} // namespace blasgpu::cuda::sm90
