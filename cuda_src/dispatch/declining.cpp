#include "dispatch/declining.hpp"

#include "cuda/families/kernel_table.hpp"
#include "cuda/plan/rival.hpp"
#include "cuda/runtime/devices.hpp"

namespace blasgpu {
namespace {

using cuda::Rival;

Rival rival_for(Kind kind) {
    switch (kind) {
    case Kind::kProduct: return Rival::kMirroredProduct;
    case Kind::kRankK: return Rival::kRankK;
    case Kind::kTriangularProduct:
    case Kind::kSolve: return Rival::kTriangular;
    default: return Rival::kGemm;
    }
}

bool is_not_for_guest(const Settings &settings, const Placement &placement, bool has_host_operand,
                      Rival rival, const GemmShape &shape, blasgpu_type type, bool is_copied) {
    const bool is_auto = settings.backend == BLASGPU_BACKEND_AUTO;
    if (placement.device == kHost) return is_auto;
    // The caller's stream is on its own GPU, wherever its arrays are.
    if (has_host_operand || placement.device != cuda::current_device()) return true;
    return is_auto && !cuda::beats(rival, shape, cuda::kernels_for(type), settings,
                                   cuda::properties(placement.device), is_copied);
}

} // namespace

bool guest_declines(const Settings &settings, const Gemm &gemm, const Placement &placement) {
    const bool is_converted = gemm.copies_a() || gemm.copies_b() || gemm.copies_d();
    return is_not_for_guest(settings, placement, gemm.has_host_operand(), Rival::kGemm,
                            gemm.shape(), gemm.compute_type, is_converted);
}

bool guest_declines(const Settings &settings, const PointerBatch &batch,
                    const Placement &placement) {
    GemmShape shape = batch.form.shape();
    shape.count = batch.count;
    return is_not_for_guest(settings, placement, false, Rival::kGemm, shape,
                            batch.form.compute_type, true);
}

// A structured matrix is spelled out, or its product is cut into many.
bool guest_declines(const Settings &settings, const Operation &operation,
                    const Placement &placement) {
    return is_not_for_guest(settings, placement, operation.has_host_operand(),
                            rival_for(operation.kind), operation.like_product(), operation.type,
                            true);
}

} // namespace blasgpu
