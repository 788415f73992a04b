#include "dispatch/declining.hpp"

#include "cuda/families/kernel_table.hpp"
#include "cuda/plan/rival.hpp"
#include "cuda/runtime/devices.hpp"

namespace blasgpu {
namespace {

// `copies` says how often the operands are copied beside the product.
bool is_not_for_guest(const Settings &settings, const Placement &placement, bool has_host_operand,
                      const GemmShape &shape, blasgpu_type type, int copies) {
    const bool is_auto = settings.backend == BLASGPU_BACKEND_AUTO;
    if (placement.device == kHost) return is_auto;
    // The caller's stream is on its own GPU, wherever its arrays are.
    if (has_host_operand || placement.device != cuda::current_device()) return true;
    return is_auto && !cuda::beats_plain_arithmetic(shape, cuda::kernels_for(type), settings,
                                                    cuda::properties(placement.device), copies);
}

} // namespace

bool guest_declines(const Settings &settings, const Gemm &gemm, const Placement &placement) {
    const bool is_converted = gemm.copies_a() || gemm.copies_b() || gemm.copies_d();
    return is_not_for_guest(settings, placement, gemm.has_host_operand(), gemm.shape(),
                            gemm.compute_type, is_converted);
}

bool guest_declines(const Settings &settings, const PointerBatch &batch,
                    const Placement &placement) {
    GemmShape shape = batch.form.shape();
    shape.count = batch.count;
    return is_not_for_guest(settings, placement, false, shape, batch.form.compute_type, 1);
}

// A structured matrix is spelled out, or its product is cut into many.
bool guest_declines(const Settings &settings, const Operation &operation,
                    const Placement &placement) {
    return is_not_for_guest(settings, placement, operation.has_host_operand(),
                            operation.like_product(), operation.type, 1);
}

} // namespace blasgpu
