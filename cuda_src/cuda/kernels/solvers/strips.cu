#include "cuda/kernels/solvers/lu_strip.cuh"
#include "cuda/kernels/solvers/qr_strip.cuh"
#include "cuda/kernels/solvers/strips_in_cluster.hpp"

namespace blasgpu::cuda {

void queue_lu_strip(Pass &pass, const StripPlan &plan, const LuStep &step) {
    const auto launch = plan.is_cluster ? sm90::queue_lu_strip : launch_lu_strip<GridTeam>;
    launch(pass, plan, step);
}

void queue_qr_strip(Pass &pass, const StripPlan &plan, const Matrix &strip, const Matrix &tau,
                    const Matrix &v, const Matrix &s) {
    const auto launch = plan.is_cluster ? sm90::queue_qr_strip : launch_qr_strip<GridTeam>;
    launch(pass, plan, strip, tau, v, s);
}

} // namespace blasgpu::cuda
