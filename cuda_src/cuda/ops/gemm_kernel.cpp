#include "cuda/ops/gemm_kernel.hpp"

#include "cuda/kernels/gemm/launchers.hpp"

namespace blasgpu::cuda {
namespace {

size_t packed_bytes(const KernelChoice &choice, const Gemm &gemm) {
    return choice.kernel->family->scratch_bytes(gemm, choice.partial_bytes());
}

} // namespace

size_t GemmKernel::scratch_bytes_of_whole(const Gemm &whole) const {
    return packed_bytes(choice_, whole) + choice_.partial_bytes() + choice_.tile_list_bytes();
}

void GemmKernel::launch_whole(const Gemm &whole, char *scratch) {
    launch_as(choice_, whole, scratch, /*same_a=*/false);
}

void GemmKernel::launch(const Gemm &tile, char *scratch, bool same_a) {
    // The first tile is the largest.
    if (!for_tiles_) for_tiles_ = choice_.for_parts_up_to(tile.shape());
    launch_as(for_tiles_->for_part(tile.shape()), tile, scratch, same_a);
}

void GemmKernel::launch_as(const KernelChoice &choice, const Gemm &gemm, char *scratch,
                           bool same_a) {
    char *const partials = scratch + packed_bytes(choice, gemm);
    if (!choice.kernel->family->has_stand_in())
        return launch_once(choice, gemm, scratch, partials, same_a);
    for (int64_t item = 0; item < gemm.d.count; ++item)
        launch_once(choice, gemm.items(item, 1), scratch, partials, /*same_a=*/false);
}

void GemmKernel::launch_once(const KernelChoice &choice, const Gemm &gemm, char *scratch,
                             char *partials, bool same_a) {
    char *const tile_list = choice.has_tile_list() ? partials + choice.partial_bytes() : nullptr;
    const Reuse reuse{same_a, counted_work_ > 0};
    const KernelCall call{queue_.stream(), gemm, choice, scratch, partials, tile_list, reuse};
    if (choice.lists_triangle()) launch_list_tiles(call);
    if (const Fallbacks fallbacks = choice.kernel->family->launch(call); fallbacks.count) {
        counted_work_ += fallbacks.out_of;
        queue_.workspace.note_fallbacks(fallbacks.count, counted_work_);
        outcome_.may_fall_back = true;
    }
    if (choice.division.cut_tiles > 0) launch_sum_parts(call);
    outcome_.split_k |= choice.division.parts > 1;
    outcome_.method = gemm.has_product() ? choice.kernel->name : "scale";
}

} // namespace blasgpu::cuda
