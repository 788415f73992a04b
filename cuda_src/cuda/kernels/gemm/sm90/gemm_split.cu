// Queues the kernels of the split-precision product: pack, multiply and mend.
#include "cuda/kernels/gemm/sm90/launchers.hpp"
#include "cuda/kernels/gemm/sm90/split_gemm.cuh"

namespace blasgpu::cuda::sm90 {
namespace {

template <class T>
Fallbacks launch(const KernelCall &call) {
    const Gemm &gemm = call.gemm;
    const SplitPlan plan(gemm.shape(), call.choice.type);
    SplitGemm<T> split{DeviceGemm<T>(call), call.choice.triangle};
    split.k_blocks = plan.k_blocks;

    const int64_t elements = call.choice.triangle.place == Triangle::kInResult
                                 ? gemm.m() * (gemm.m() + 1) / 2
                                 : gemm.d.elements();
    // The count and A keep their places whatever B is, so that the next launch can take them over.
    char *room = call.packed;
    split.findings = take<Findings>(room, 1);
    split.fallbacks = {take<unsigned long long>(room, 1),
                       elements * kRealsIn<T> * kFallbacksPerSum};
    split.continues_fallback_count = call.reuse.fallback_count;

    room = call.packed + SplitPlan::kHeaderBytes;
    split.a = take_operand(room, plan.a_panels, plan.k_blocks, gemm.a.count);
    split.a_panels_to_pack = call.reuse.packed_a ? 0 : split.a.panels * split.a.items;
    if (!kIsComplex<T> && !call.reuse.packed_a && same_view(gemm.a, gemm.b.transposed())) {
        split.b = split.a;
    } else {
        split.b = take_operand(room, plan.b_panels, plan.k_blocks, gemm.b.count);
        split.b_panels_to_pack = split.b.panels * split.b.items;
    }
    split.marks = take<TileMarks>(room, split.tiles());
    split.failed = take<SumMask[kTileThreads]>(room, split.tiles());
    split.repairs = take<Repair>(room, split.most_repairs());
    split.wide_tiles = take<unsigned>(room, split.tiles());

    launch_pack(call, split);
    launch_multiply(call, split);
    launch_mend(call, split);
    return split.fallbacks;
}

} // namespace

Fallbacks launch_split(const KernelCall &call) {
    return is_complex(call.choice.type) ? launch<ComplexFloat>(call) : launch<float>(call);
}

} // namespace blasgpu::cuda::sm90
