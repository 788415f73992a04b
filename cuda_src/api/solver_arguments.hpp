// The arguments of a solver: their checks, and the problem that they describe.
#pragma once

#include "base/problems/solver.hpp"

namespace blasgpu {

// By their names in the header. Those that a routine lacks keep these values.
struct SolverArguments {
    Task task;
    blasgpu_type type;
    blasgpu_layout layout{};
    blasgpu_side side = BLASGPU_LEFT;
    blasgpu_uplo uplo = BLASGPU_LOWER;
    blasgpu_transpose trans = BLASGPU_NO_TRANS;
    blasgpu_diag diag = BLASGPU_NON_UNIT;
    int64_t m = 0, n = 0, k = 0, nrhs = 0, count = 1;
    const void *a = nullptr, *b = nullptr, *c = nullptr, *tau = nullptr;
    const int64_t *ipiv = nullptr, *info = nullptr;
    int64_t lda = 0, ldb = 0, ldc = 0;
    int64_t stridea = 0, strideb = 0, strideipiv = 0;
};

// As dispatch/solver_call.hpp takes them.
struct CheckedSolverCall {
    SolverProblem problem;
    Matrix zero_info{};
};

CheckedSolverCall checked(const SolverArguments &given);

} // namespace blasgpu
