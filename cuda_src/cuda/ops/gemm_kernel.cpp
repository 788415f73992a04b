#include "cuda/ops/gemm_kernel.hpp"

#include "cuda/kernels/gemm/families.hpp"
#include "cuda/plan/split_plan.hpp"

namespace blasgpu::cuda {
namespace {

size_t split_bytes(const GemmShape &shape, blasgpu_type type, size_t partial_bytes) {
    return round_up(int64_t(SplitPlan(shape, type).bytes(partial_bytes)), 256);
}

} // namespace

size_t GemmKernel::packed_bytes(const KernelChoice &choice, const Gemm &gemm) const {
    switch (choice_.kernel->method) {
    case Method::kSplitFp16: return split_bytes(gemm.shape(), choice.type, choice.partial_bytes());
    case Method::kWgmma:
    case Method::kWgmmaTf32: return sm90::wgmma_packed_bytes(gemm);
    default: return 0;
    }
}

size_t GemmKernel::scratch_bytes_of_whole(const Gemm &whole) const {
    return packed_bytes(choice_, whole) + choice_.partial_bytes() + choice_.tile_list_bytes();
}

void GemmKernel::launch_whole(const Gemm &whole, char *scratch) {
    launch_as(choice_, whole, scratch, /*same_a=*/false);
}

size_t GemmKernel::scratch_bytes(const GemmShape &shape) const {
    const size_t partials = choice_.most_partial_bytes(shape);
    switch (choice_.kernel->method) {
    case Method::kSplitFp16: return partials + split_bytes(shape, choice_.type, partials);
    case Method::kWgmma:
    case Method::kWgmmaTf32: return partials + sm90::most_wgmma_packed_bytes(shape, choice_.type);
    default: return partials;
    }
}

void GemmKernel::launch(const Gemm &tile, char *scratch, bool same_a) {
    launch_as(choice_.for_part(tile.shape()), tile, scratch, same_a);
}

void GemmKernel::launch_as(const KernelChoice &choice, const Gemm &gemm, char *scratch,
                           bool same_a) {
    char *const partials = scratch + packed_bytes(choice, gemm);
    const KernelCall call{
        queue_.stream(), gemm,     choice,
        scratch,         partials, choice.triangle ? partials + choice.partial_bytes() : nullptr};
    if (choice.triangle) launch_list_tiles(call);
    switch (choice.kernel->method) {
    case Method::kFma: launch_fma(call); break;
    case Method::kTiny: launch_tiny(call); break;
    case Method::kFp64Mma:
    case Method::kFp64Mma3m: sm90::launch_fp64_mma(call); break;
    case Method::kWgmma:
    case Method::kWgmmaTf32: sm90::launch_wgmma(call); break;
    case Method::kSplitFp16:
        const sm90::Fallbacks fallbacks = sm90::launch_split(call, {same_a, split_work_ > 0});
        split_work_ += fallbacks.out_of;
        queue_.workspace.note_fallbacks(fallbacks.count, split_work_);
        outcome_.may_fall_back = true;
    }
    if (choice.division.cut_tiles > 0) launch_sum_parts(call);
    outcome_.split_k |= choice.division.parts > 1;
    outcome_.method = gemm.has_product() ? choice.kernel->name : "scale";
}

} // namespace blasgpu::cuda
