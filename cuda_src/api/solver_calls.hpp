// What the generated entry points of the solvers call.
#pragma once

#include "api/solver_arguments.hpp"

namespace blasgpu {

// `routine` is LAPACK's name. The arguments' names have spaces between them, and "ctx" first.
blasgpu_status call(const char *function, const char *routine, const char *argument_names,
                    blasgpu_context *ctx, const SolverArguments &given) noexcept;

} // namespace blasgpu
