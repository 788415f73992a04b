// queue_lu_strip and queue_qr_strip, for a plan with a cluster.
#pragma once

#include "cuda/kernels/solvers/launches.hpp"

namespace blasgpu::cuda::sm90 {

void queue_lu_strip(Pass &pass, const StripPlan &plan, const LuStep &step);
void queue_qr_strip(Pass &pass, const StripPlan &plan, const Matrix &strip, const Matrix &tau,
                    const Matrix &v, const Matrix &s);

} // namespace blasgpu::cuda::sm90
