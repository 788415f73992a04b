#include "cuda/ops/device_operation.hpp"

#include "cuda/kernels/blas/copy.hpp"
#include "cuda/kernels/routines.hpp"
#include "cuda/ops/level3.hpp"

namespace blasgpu::cuda {
namespace {

void rescale(Pass &pass, const Operation &operation) {
    if (operation.c.cols() == 1 && operation.c.is_general() && !operation.c.matrix.row_major)
        queue_vector_pairs(pass, operation);
    else
        queue_pack(pass, operation.beta, operation.c, operation.c);
    pass.outcome.method = "scale";
}

void queue_kernels(Pass &pass, const Operation &operation) {
    if (makes_rotation(operation.kind)) return queue_rotation(pass, operation);
    if (is_reduction(operation.kind)) return queue_reduction(pass, operation);
    switch (operation.kind) {
    case Kind::kRescale: return rescale(pass, operation);
    case Kind::kMatrixVector:
    case Kind::kTriangularVector: return queue_matrix_vector(pass, operation);
    case Kind::kSolveVector: return queue_vector_solve(pass, operation);
    case Kind::kRank1:
    case Kind::kRank2: return queue_rank_update(pass, operation);
    case Kind::kProduct: return queue_mirrored_product(pass, operation);
    case Kind::kTriangularProduct: return queue_triangular_product(pass, operation);
    case Kind::kSolve: return queue_solve(pass, operation);
    case Kind::kRankK:
    case Kind::kRank2K: return queue_rank_k(pass, operation);
    case Kind::kMatrixCopy:
        pass.outcome.method = "pack";
        return queue_pack(pass, operation.alpha, operation.a, operation.c);
    default: return queue_vector_pairs(pass, operation);
    }
}

// The stored elements, as they are.
void copy(Pass &pass, Operand from, Operand to) {
    if (from.storage == Storage::kDense && !from.is_general()) {
        if (from.is_mirrored()) from.structure = Structure::kTriangular;
        from.matrix.conjugated = false;
        queue_pack(pass, {1}, from, to);
    } else if (!pass.is_rehearsal) {
        queue_copy(pass.queue.stream(), {from.memory(), to.memory()});
    }
}

// The kernels get copies of inputs that would be overwritten, and of misaligned complex arrays.
bool needs_copy(const Operation &operation, const Operand &x) {
    if (x.empty()) return false;
    // Single values are read and written a part at a time.
    const bool is_aligned = (x.matrix.address() & (size_of(x.matrix.type) - 1)) == 0 ||
                            makes_rotation(operation.kind) ||
                            (is_reduction(operation.kind) && x.is_written);
    return !is_aligned || operation.overwrites(x);
}

void queue_on_usable_operands(Pass &pass, const Operation &given) {
    if (!given.any_operand([&](const Operand &x) { return needs_copy(given, x); }))
        return queue_kernels(pass, given);
    Operation usable = given;
    for (Operand *operand : usable.operands()) {
        if (!needs_copy(given, *operand)) continue;
        const Operand original = *operand;
        *operand = original.dense_at(pass.take(original.memory().bytes()), pass.queue.device);
        if (original.is_read) copy(pass, original, *operand);
    }
    queue_kernels(pass, usable);
    for (size_t i = 0; i < given.operands().size(); ++i) {
        const Operand &original = *given.operands()[i], &used = *usable.operands()[i];
        if (original.is_written && used.matrix.data != original.matrix.data)
            copy(pass, used, original);
    }
}

} // namespace

void OperationKernels::walk(Pass &pass, const Operation &operation) const {
    if (!update_) return queue_on_usable_operands(pass, operation);
    if (update_->kind == Kind::kAdd) return queue_add_and_reduce(pass, *update_, operation);
    queue_matrix_vector_and_dot(pass, *update_, operation);
}

size_t OperationKernels::scratch_bytes(const Operation &operation) {
    Outcome unused;
    Pass rehearsal = Pass::rehearsal(queue_, settings_, unused);
    walk(rehearsal, operation);
    return rehearsal.workspace_bytes();
}

void OperationKernels::launch(const Operation &operation, char *scratch) {
    Pass pass(queue_, settings_, outcome_, scratch);
    walk(pass, operation);
}

void OperationKernels::launch_in_workspace(const Operation &operation, Progress &progress) {
    const size_t bytes = scratch_bytes(operation);
    if (bytes > 0) queue_.workspace.reserve(bytes, settings_.memory_limit);
    progress.output_changed = true;
    if (bytes == 0) return launch(operation, nullptr);
    launch(operation, queue_.workspace.begin_use());
    queue_.workspace.end_use();
}

} // namespace blasgpu::cuda
