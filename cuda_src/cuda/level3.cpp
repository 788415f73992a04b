#include "cuda/level3.hpp"

#include "core/halves.hpp"
#include "cuda/gemm_kernel.hpp"
#include "cuda/kernels/routines.hpp"

namespace blasgpu::cuda {
namespace {

void multiply(Pass &pass, const Operation &product, Triangle triangle = {}) {
    const Gemm gemm = product.as_gemm();
    if (triangle && product.c.matrix.row_major) {
        triangle.is_lower = !triangle.is_lower;
        if (triangle.place == Triangle::kInA) triangle.place = Triangle::kInB;
    }
    const KernelChoice &choice = pass.queue.recent_choices.choose(
        gemm.shape(), gemm.compute_type, pass.settings, pass.gpu, triangle);
    GemmKernel kernel(pass.queue, choice, pass.outcome);
    char *scratch = pass.borrow(kernel.scratch_bytes_of_whole(gemm));
    if (!pass.is_rehearsal) kernel.launch_whole(gemm, scratch);
}

// A general copy in the workspace, with runs that suit the fastest loads.
Operand spelled_out(Pass &pass, const Operand &x) {
    Matrix copy = x.matrix;
    copy.conjugated = false;
    if (copy.run_length() > 32)
        copy.ld = round_up(copy.run_length(), 32);
    else
        copy.ld = copy.run_length();
    copy.data = pass.take(copy.ld * copy.run_count() * size_of(copy.type));
    queue_pack(pass, {1}, x, Operand::general(copy));
    return Operand::general(copy);
}

// Returns the method of its largest product.
const char *solve_by_halves(Pass &pass, const Operation &solve) {
    if (solve.a.rows() <= most_block_order(solve.type)) {
        queue_block_solve(pass, solve);
        return "substitution";
    }
    const std::vector<Operation> parts = halves_of_triangle(solve);
    solve_by_halves(pass, parts[0]);
    multiply(pass, parts[1]);
    const char *method = pass.outcome.method;
    solve_by_halves(pass, parts[2]);
    return method;
}

} // namespace

void queue_mirrored_product(Pass &pass, const Operation &operation) {
    Operation product = operation;
    product.a = spelled_out(pass, operation.a);
    multiply(pass, product);
}

void queue_triangular_product(Pass &pass, const Operation &operation) {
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
    pass.outcome.method = solve_by_halves(pass, operation);
    pass.outcome.may_fall_back = false; // each product has overwritten the last one's count
    if (operation.alpha.on_device) queue_clear_if_zero(pass, operation.alpha, operation.c);
}

} // namespace blasgpu::cuda
