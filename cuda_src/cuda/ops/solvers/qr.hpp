// QR by Householder reflectors, in LAPACK's format.
#pragma once

#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

void factor_qr(Pass &pass, const Matrix &a, const Matrix &tau);
void form_q(Pass &pass, const Matrix &a, const Matrix &tau);
// b = Q b, or Q^H b. If `a` is conjugated, so is Q.
void apply_q(Pass &pass, const Matrix &a, const Matrix &tau, bool is_adjoint, const Matrix &b);

} // namespace blasgpu::cuda
