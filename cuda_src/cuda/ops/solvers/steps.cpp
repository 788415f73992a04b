#include "cuda/ops/solvers/steps.hpp"

#include "cuda/kernels/routines.hpp"
#include "cuda/ops/level3.hpp"

namespace blasgpu::cuda {
namespace {

void multiply(Pass &pass, double alpha, const Matrix &a, const Matrix &b, double beta,
              const Matrix &c) {
    queue_general_product(pass, {Kind::kProduct, c.type, Scalar{alpha}, Scalar{beta},
                                 Operand::general(a), Operand::general(b), Operand::output(c)});
}

// Runs that begin at whole cache lines suit the fastest loads.
int64_t pitch_for(int64_t rows) { return round_up(rows, rows > 256 ? 32 : rows > 4 ? 4 : 1); }

} // namespace

int64_t first_half(int64_t length) {
    const int64_t unit = length > 128 ? 128 : length > 32 ? 32 : length > 4 ? 4 : 1;
    return round_up(ceil_div(length, 2), unit);
}

Matrix take_matrix(Pass &pass, const Matrix &like, int64_t rows, int64_t cols) {
    Matrix taken{nullptr, like.type, rows, cols, pitch_for(rows), false, like.device};
    taken.count = like.count, taken.stride = like.count > 1 ? taken.ld * cols : 0;
    taken.data = pass.take(taken.ld * cols * like.count * size_of(like.type));
    return taken;
}

int64_t columns_that_fit(const Pass &pass, const Matrix &like, int64_t rows, double share) {
    const int64_t each = pitch_for(rows) * like.count * size_of(like.type);
    const int64_t columns = std::max<int64_t>(1, int64_t(share * double(pass.room())) / each);
    return columns > 128 ? columns / 128 * 128 : int64_t(1) << floor_log2(columns);
}

void copy(Pass &pass, const Operand &from, const Operand &to) {
    if (!to.empty()) queue_pack(pass, {1}, from, to);
}

void clear(Pass &pass, const Operand &to) {
    if (!to.empty()) queue_pack(pass, {0}, to, to);
}

// A unit triangle that stores nothing is the identity.
void set_to_identity(Pass &pass, const Matrix &to) {
    Operand identity = lower(to, true);
    identity.below = 0;
    copy(pass, identity, Operand::general(to));
}

void set_to_product(Pass &pass, const Matrix &a, const Matrix &b, const Matrix &c) {
    if (!c.empty()) multiply(pass, 1, a, b, 0, c);
}

void subtract_product(Pass &pass, const Matrix &a, const Matrix &b, const Matrix &c) {
    if (!c.empty() && !a.empty()) multiply(pass, -1, a, b, 1, c);
}

void solve_left(Pass &pass, const Operand &a, const Matrix &b) {
    if (b.empty()) return;
    // The kernel for a vector is one launch, where the blocked solve is two for each block.
    constexpr int most_vectors = 3;
    if (b.count > 1 || b.cols > most_vectors || b.rows <= most_block_order(size_of(b.type)))
        return queue_solve(pass, {Kind::kSolve, b.type, {1}, {1}, a, {}, Operand::output(b)});
    for (int64_t col = 0; col < b.cols; ++col) {
        const Operand x = Operand::output(b.block(0, col, kRest, 1).column_major());
        pass.in_scope(
            [&] { queue_vector_solve(pass, {Kind::kSolveVector, b.type, {1}, {1}, a, {}, x}); });
    }
}

} // namespace blasgpu::cuda
