// Stands in for the kernels that the real cuda/ops queues, and checks what it promises them.
#include <cstring>

#include "cuda/families/families.hpp"
#include "cuda/kernels/blas/copy.hpp"
#include "cuda/kernels/blas/mirror.hpp"
#include "cuda/kernels/routines.hpp"
#include "gpu/kernel.hpp"
#include "gpu/launch.hpp"
#include "gpu/memory.hpp"
#include "gpu/operations.hpp"
#include "support/check.hpp"

namespace blasgpu::cuda {
namespace {

using simulated::seen;

Operand item_of(Operand x, int64_t item) {
    x.matrix = x.matrix.items(item, 1);
    return x;
}

void queue_whole(Pass &pass, const Operation &operation) {
    if (pass.is_rehearsal) return; // whose addresses are made up
    for (const Operand *x : operation.operands()) {
        CHECK(x->matrix.count == 1);
        CHECK(!x->on_host() && !operation.overwrites(*x));
        const bool is_single_value =
            makes_rotation(operation.kind) || (is_reduction(operation.kind) && x->is_written);
        CHECK(x->empty() || is_single_value || x->matrix.address() % size_of(x->matrix.type) == 0);
    }
    queue_work(pass, [=] { simulated::perform(operation); });
}

void multiply(const KernelCall &call) {
    const KernelChoice &choice = call.choice;
    const Gemm &gemm = call.gemm;
    CHECK(!gemm.copies_a() && !gemm.copies_b() && !gemm.copies_c() && !gemm.copies_d());
    CHECK(!gemm.d.row_major && choice.type == gemm.compute_type);
    ++seen.gemm_kernels;
    spoil(call.stream, call.packed,
          choice.kernel->family->scratch_bytes(gemm, choice.partial_bytes()));
    spoil(call.stream, call.partials, choice.partial_bytes());
    queue_work(call.stream, [gemm, triangle = choice.triangle] {
        simulated::multiply(gemm, nullptr, false, triangle);
    });
}

} // namespace

void spoil(Stream stream, void *scratch, size_t bytes) {
    if (bytes == 0) return;
    CHECK(uintptr_t(scratch) % 16 == 0);
    queue_work(stream, [=] { std::memset(simulated::reach(scratch, bytes), kPoison, bytes); });
}

// ---- GEMM ----

void launch_list_tiles(const KernelCall &call) {
    spoil(call.stream, call.tile_list, call.choice.tile_list_bytes());
}
void launch_fma(const KernelCall &call) { multiply(call); }
void launch_tiny(const KernelCall &call) { multiply(call); }
void launch_shallow(const KernelCall &call) { multiply(call); }
void launch_deep(const KernelCall &call) { multiply(call); }
void sm90::launch_fp64_mma(const KernelCall &call) { multiply(call); }
void sm90::launch_fp64_mma_3m(const KernelCall &call) { multiply(call); }
void sm90::launch_wgmma(const KernelCall &call) { multiply(call); }
Fallbacks sm90::launch_split(const KernelCall &call) { return multiply(call), Fallbacks{}; }
Fallbacks sm90::launch_int8(const KernelCall &call) {
    CHECK(call.gemm.d.count == 1);
    launch_list_tiles(call);
    return multiply(call), Fallbacks{};
}
void sm80::launch_fp64_mma(const KernelCall &call) { multiply(call); }
void sm80::launch_mma(const KernelCall &call) { multiply(call); }
Fallbacks sm80::launch_split(const KernelCall &call) { return sm90::launch_split(call); }
Fallbacks sm80::launch_int8(const KernelCall &call) { return sm90::launch_int8(call); }
// The simulated product finishes its cut tiles, and packs nothing for TMA.
void launch_sum_parts(const KernelCall &) {}
size_t dense_packed_bytes(const Gemm &) { return 0; }
size_t most_dense_packed_bytes(const GemmShape &, blasgpu_type) { return 0; }

// ---- The others ----

void queue_copy(Stream stream, const Copy &copy) {
    queue_work(stream, [=] { simulated::copy_now(copy); });
}

void launch_mirror(Stream stream, const DeviceProperties &, const Matrix &from, const Matrix &to,
                   bool is_hermitian) {
    simulated::Device::of(stream).mirror(from, to, is_hermitian);
}

void queue_rotation(Pass &pass, const Operation &operation) { queue_whole(pass, operation); }
void queue_vector_pairs(Pass &pass, const Operation &operation) { queue_whole(pass, operation); }
void queue_reduction(Pass &pass, const Operation &operation) { queue_whole(pass, operation); }
void queue_matrix_vector(Pass &pass, const Operation &operation) { queue_whole(pass, operation); }
void queue_rank_update(Pass &pass, const Operation &operation) { queue_whole(pass, operation); }
void queue_vector_solve(Pass &pass, const Operation &operation) { queue_whole(pass, operation); }

void queue_add_and_reduce(Pass &pass, const Operation &update, const Operation &reduction) {
    queue_whole(pass, update);
    queue_whole(pass, reduction);
}

void queue_matrix_vector_and_dot(Pass &pass, const Operation &update, const Operation &dot) {
    queue_add_and_reduce(pass, update, dot);
}

void queue_block_solve(Pass &pass, const Operation &solve, bool) {
    CHECK(solve.a.rows() <= most_block_order(size_of(solve.type)));
    seen.block_solves += !pass.is_rehearsal;
    CHECK(solve.a.matrix.count == 1 || solve.a.matrix.count == solve.c.matrix.count);
    queue_for_items(pass, solve.c.matrix, [=](int64_t item) {
        simulated::solve(simulated::value_of(solve.alpha), item_of(solve.a, item),
                         item_of(solve.c, item));
    });
}

void queue_block_product(Pass &pass, const Operation &product) {
    CHECK(pass.gpu.is_hopper() && product.a.rows() <= kMostMultipliedOrder);
    CHECK(!is_complex(product.type) && product.c.matrix.count == 1);
    queue_work(pass, [=] {
        simulated::multiply_in_place(simulated::value_of(product.alpha), product.a, product.c);
    });
}

void queue_pack(Pass &pass, Scalar alpha, const Operand &from, const Operand &to) {
    CHECK(from.storage == Storage::kDense && to.storage == Storage::kDense);
    CHECK(from.matrix.count == 1 || from.matrix.count == to.matrix.count);
    queue_for_items(pass, to.matrix, [=](int64_t item) {
        simulated::pack(simulated::value_of(alpha), item_of(from, item), item_of(to, item));
    });
}

void queue_clear_if_zero(Pass &pass, Scalar alpha, const Operand &result) {
    queue_work(pass, [=] {
        if (simulated::value_of(alpha) == 0.0) simulated::pack(0, result, result);
    });
}

void queue_repair(Pass &pass, const Operation &product) {
    queue_work(pass, [=] { simulated::repair(product); });
}

} // namespace blasgpu::cuda
