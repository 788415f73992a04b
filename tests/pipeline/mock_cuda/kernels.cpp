// Stands in for the portable kernels of a product, and for that of the small solvers.
#include "base/problems/solver_operands.hpp"
#include "cuda/kernels/blas/combine.hpp"
#include "cuda/kernels/enlisted.hpp"
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/solvers/launches.hpp"
#include "gpu/kernel.hpp"
#include "gpu/solvers.hpp"
#include "mock_cuda/machine.hpp"
#include "support/check.hpp"

namespace blasgpu::cuda {

using mock::machine;

// So that there is something to load.
static const auto kOnlyKernel = enlist(&launch_fma, 0, Needs::kNothing);

// It finishes cut tiles too.
void launch_fma(const KernelCall &call) { simulated::multiply(call.gemm, nullptr, false); }
void launch_tiny(const KernelCall &call) { launch_fma(call); }
void launch_shallow(const KernelCall &call) { launch_fma(call); }
void launch_deep(const KernelCall &call) { launch_fma(call); }
void launch_sum_parts(const KernelCall &) {}

void queue_small_problem(Pass &pass, const SolverProblem &problem) {
    for (int64_t item = 0; item < item_count(problem) && !pass.is_rehearsal; ++item)
        simulated::solve_small_problem(items_of(problem, item, 1));
}

// Only as a copy. The simulation then finds no memory unless the address was the one for kernels.
void launch_combine(cudaStream_t, Scalar alpha, const Matrix &x, Scalar, const Matrix &y,
                    const Matrix &to, const Epilogue &) {
    CHECK(alpha.is(1) && y.empty());
    Copy copy;
    copy.from = x, copy.to = to;
    for (Matrix *side : {&copy.from, &copy.to}) {
        if (!side->on_host()) continue;
        side->data = reinterpret_cast<void *>(side->address() - machine.pinned_shift);
        ++machine.launches_on_host_memory;
    }
    simulated::copy_now(copy);
}

} // namespace blasgpu::cuda
