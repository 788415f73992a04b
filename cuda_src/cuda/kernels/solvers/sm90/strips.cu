#include "cuda/kernels/solvers/lu_strip.cuh"
#include "cuda/kernels/solvers/qr_strip.cuh"
#include "cuda/kernels/solvers/sm90/cluster_team.cuh"
#include "cuda/kernels/solvers/strips_in_cluster.hpp"

namespace blasgpu::cuda::sm90 {

void queue_lu_strip(Pass &pass, const StripPlan &plan, const LuStep &step) {
    launch_lu_strip<ClusterTeam>(pass, plan, step);
}

void queue_qr_strip(Pass &pass, const StripPlan &plan, const Matrix &strip, const Matrix &tau,
                    const Matrix &v, const Matrix &s) {
    launch_qr_strip<ClusterTeam>(pass, plan, strip, tau, v, s);
}

} // namespace blasgpu::cuda::sm90
