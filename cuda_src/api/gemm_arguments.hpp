// What the entry points for products share: check the arguments, build views, and run.
#pragma once

#include <optional>

#include "api/arguments.hpp"
#include "api/boundary.hpp"

namespace blasgpu {

// As the caller gave them, but for the types and scalars, which have been checked.
struct GemmArguments {
    blasgpu_layout layout;
    blasgpu_transpose transa, transb;
    GemmShape shape;
    blasgpu_type compute_type;
    Scalar alpha, beta;
    MatrixArgument a, b, c;
    std::optional<MatrixArgument> d; // without it, the result overwrites C
    Epilogue epilogue{};

    const MatrixArgument &output() const { return d ? *d : c; }
};

Answer multiply(const char *routine, Context &context, const GemmArguments &given);
// Here the `data` of each matrix is an array of pointers.
Answer multiply_listed(const char *routine, Context &context, const GemmArguments &given);

} // namespace blasgpu
