#include "cuda/ops/level3.hpp"

#include "base/problems/halves.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/kernels/routines.hpp"
#include "cuda/ops/gemm_kernel.hpp"

namespace blasgpu::cuda {
namespace {

// Within a budget, a product is cut only while its halves still fill the GPU.
bool is_worth_cutting(const GemmShape &shape) {
    return double(shape.m) * double(shape.n) * double(shape.k) * double(shape.count) > 0x1p30 &&
           std::max({shape.m, shape.n, shape.k}) > 128;
}

void multiply(Pass &pass, const Operation &product, Triangle given = {}) {
    Gemm gemm = product.as_gemm();
    gemm.tolerance = pass.tolerance, gemm.workspace_taken = pass.taken();
    const GemmShape shape = gemm.shape();
    Triangle triangle = given;
    if (triangle && product.c.matrix.row_major) {
        triangle.is_lower = !triangle.is_lower;
        if (triangle.place == Triangle::kInA) triangle.place = Triangle::kInB;
    }
    // A solver has thousands of small products. To choose their kernels in its rehearsal would keep
    // the GPU waiting, so they get the most that they could need.
    constexpr double small_bytes = 64 << 20;
    int64_t room = pass.room();
    if (const double most = most_workspace_bytes(shape, gemm.compute_type);
        pass.has_budget() && !triangle && most <= small_bytes) {
        room = std::min(room, int64_t(most));
        pass.borrow(room);
        if (pass.is_rehearsal) return;
    }

    const KernelList kernels = kernels_for(gemm.compute_type);
    const auto try_kernel = [&](const KernelChoice &choice, bool is_last) {
        GemmKernel kernel(pass.queue, choice, pass.outcome);
        const int64_t bytes = kernel.scratch_bytes_of_whole(gemm);
        if (bytes > room && !is_last) return false;
        char *scratch = pass.borrow(bytes);
        if (!pass.is_rehearsal) kernel.launch_whole(gemm, scratch);
        return true;
    };
    const KernelChoice &best =
        pass.queue.recent_choices.choose(shape, kernels, pass.settings, pass.gpu, triangle);
    if (try_kernel(best, false)) return;
    if (!is_worth_cutting(shape)) {
        try_kernel(
            choose_kernel_without_workspace(shape, kernels, pass.settings, pass.gpu, triangle),
            true);
        return;
    }
    for (const Operation &part : halves(product))
        multiply(pass, part, part.is_gemm() ? Triangle{} : given);
}

// A general copy in the workspace, with runs that suit the fastest loads.
Operand spelled_out(Pass &pass, const Operand &x) {
    Matrix copy = x.matrix;
    copy.conjugated = false;
    copy.ld = round_up(copy.run_length(), copy.run_length() > 32 ? 32 : 1);
    copy.data = pass.take(copy.ld * copy.run_count() * size_of(copy.type));
    queue_pack(pass, {1}, x, Operand::general(copy));
    return Operand::general(copy);
}

// The method is named after the largest product.
void queue_parts(Pass &pass, const std::vector<Operation> &parts,
                 void (*on_diagonal)(Pass &, const Operation &)) {
    const char *method = "";
    for (const Operation &part : parts) {
        if (!part.is_gemm()) {
            pass.in_scope([&] { on_diagonal(pass, part); });
            continue;
        }
        multiply(pass, part);
        method = pass.outcome.method;
    }
    pass.outcome.method = method;
    pass.outcome.may_fall_back = false; // each product has overwritten the last one's count
}

// Spelling out a large a would then take longer than the product. Its blocks beside the diagonal
// need none of that.
bool is_thin(const Operation &product) {
    return product.a.rows() > 2048 && product.c.cols() < product.a.rows() / 16;
}

// Such a kernel rounds like the FP64 kernel of GEMM.
bool has_block_product(const Pass &pass, const Operation &product) {
    return pass.gpu.is_hopper() && !is_complex(product.type) && product.c.matrix.count == 1 &&
           pass.settings.kernels != Kernels::kPortable &&
           pass.settings.accuracy != BLASGPU_ACCURACY_STRICT;
}

void solve_by_halves(Pass &pass, const Operation &solve) {
    if (solve.a.rows() <= most_block_order(size_of(solve.type)))
        return queue_block_solve(pass, solve);
    queue_parts(pass, halves_of_triangle(solve), solve_by_halves);
}

} // namespace

void queue_general_product(Pass &pass, const Operation &operation) { multiply(pass, operation); }

void queue_mirrored_product(Pass &pass, const Operation &operation) {
    if (is_thin(operation)) return queue_parts(pass, halves(operation), queue_mirrored_product);
    Operation product = operation;
    product.a = spelled_out(pass, operation.a);
    multiply(pass, product);
}

void queue_triangular_product(Pass &pass, const Operation &operation) {
    if (has_block_product(pass, operation)) {
        const int64_t order = operation.a.rows();
        if (order <= kMostMultipliedOrder) return queue_block_product(pass, operation);
        // With many columns, a copy of them would cost more than the smaller products lose.
        if (order <= 128 * size_of(operation.type) && operation.c.cols() >= 16 * order)
            return queue_parts(pass, halves_of_triangle(operation), queue_triangular_product);
    }
    if (is_thin(operation)) return queue_parts(pass, halves(operation), queue_triangular_product);
    Operation product = operation;
    product.kind = Kind::kProduct;
    product.a = spelled_out(pass, operation.a);
    product.b = spelled_out(pass, operation.c);
    multiply(pass, product, {Triangle::kInA, operation.a.is_lower()});
    product.a = operation.a;
    queue_repair(pass, product);
}

void queue_rank_k(Pass &pass, const Operation &operation) {
    const Triangle triangle{Triangle::kInResult, operation.c.is_lower(),
                            operation.c.is_hermitian()};
    multiply(pass, operation, triangle);
    if (operation.kind == Kind::kRank2K) multiply(pass, operation.second_term(), triangle);
}

void queue_solve(Pass &pass, const Operation &operation) {
    solve_by_halves(pass, operation);
    if (operation.alpha.on_device) queue_clear_if_zero(pass, operation.alpha, operation.c);
}

} // namespace blasgpu::cuda
