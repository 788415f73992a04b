// LU with partial pivoting.
#pragma once

#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

void factor_lu(Pass &pass, const Matrix &a, const Matrix &pivots, const Matrix &info);
void solve_lu(Pass &pass, const Matrix &a, const Matrix &pivots, bool transposed, const Matrix &b);
void invert_lu(Pass &pass, const Matrix &a, const Matrix &pivots);

} // namespace blasgpu::cuda
