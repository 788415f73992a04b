// One problem of a solver as smaller ones and level 3, for a matrix that a GPU cannot hold.
#pragma once

#include <functional>

#include "base/problems/operation.hpp"
#include "base/problems/solver.hpp"
#include "base/progress.hpp"

namespace blasgpu {

// Each runs a step to its end, and cuts it further if it must.
struct StepRunner {
    std::function<void(const SolverProblem &)> solve;
    std::function<void(const Operation &)> perform;
    Progress &progress;
};

// For one item, with a or b on the host and more than one column in either. Its pivots are on the
// host. Returns `info`, and leaves the problem's own alone.
int64_t solve_in_steps(const SolverProblem &problem, const StepRunner &runner);

inline Matrix column_of(int64_t *values, int64_t count = 1) {
    return {values, BLASGPU_TYPE_I64, count, 1, count};
}

} // namespace blasgpu
