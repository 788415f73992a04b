// The Cholesky factorisation of a lower triangle.
#pragma once

#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

void factor_cholesky(Pass &pass, const Matrix &a, const Matrix &info);
void solve_cholesky(Pass &pass, const Matrix &a, const Matrix &b);

} // namespace blasgpu::cuda
