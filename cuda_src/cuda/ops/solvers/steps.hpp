// The steps that the solvers' algorithms share. Each takes batches, and does nothing if its output
// is empty.
#pragma once

#include "base/problems/solver_operands.hpp"
#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

// These may be trapezoids.
inline Operand lower(const Matrix &a, bool is_unit = false) {
    return triangle_of(a, true, is_unit);
}
inline Operand upper(const Matrix &a, bool is_unit = false) {
    return triangle_of(a, false, is_unit);
}
inline Matrix adjoint(const Matrix &a) { return a.transposed().conjugated_if(true); }

// Where a recursion cuts, so that its blocks stay aligned.
int64_t first_half(int64_t length);

// Column-major, in the workspace, with the type and the items of `like`.
Matrix take_matrix(Pass &pass, const Matrix &like, int64_t rows, int64_t cols);
// How many columns of such a matrix fit this share of the room that is left. At least one.
int64_t columns_that_fit(const Pass &pass, const Matrix &like, int64_t rows, double share);

// What `to` stores becomes the matrix that `from` stands for.
void copy(Pass &pass, const Operand &from, const Operand &to);
void clear(Pass &pass, const Operand &to);
void set_to_identity(Pass &pass, const Matrix &to);

void set_to_product(Pass &pass, const Matrix &a, const Matrix &b, const Matrix &c);
void subtract_product(Pass &pass, const Matrix &a, const Matrix &b, const Matrix &c);
// b = a^-1 b, and b = b a^-1, for a triangle.
void solve_left(Pass &pass, const Operand &a, const Matrix &b);
inline void solve_right(Pass &pass, const Operand &a, const Matrix &b) {
    solve_left(pass, a.transposed(), b.transposed());
}

} // namespace blasgpu::cuda
