// Checks of single arguments. Each failure names the argument as the caller wrote it.
#pragma once

#include "base/problems/gemm.hpp"

namespace blasgpu {

// The GPU that holds it, or kHost.
int locate_aligned(const void *pointer, blasgpu_type type, const char *name);
// Whether its elements can be counted, and their offsets in bytes be told apart.
bool addressable(const Matrix &matrix);

bool is_row_major(blasgpu_layout layout);
// For a flag that has two values, which are named without BLASGPU_.
struct FlagValues {
    int first;
    const char *first_name, *second_name;
    int gap = 1;
};
bool is_second(int64_t flag, const char *name, const FlagValues &values);
blasgpu_transpose checked(blasgpu_transpose transpose, const char *name);
blasgpu_type type_or_float(blasgpu_type type, const char *name);
blasgpu_type output_type_or_float(blasgpu_type type, const char *name);
bool is_relu(blasgpu_activation activation, blasgpu_type compute_type);

struct Size {
    Size(int64_t value, const char *name);
    int64_t value;
    const char *name;
};

int64_t checked_ld(int64_t ld, const char *matrix_name, const Size &run);

// How an argument is described: in BLAS's way, in that way but with no leading dimension, or by the
// fields of a struct.
enum class Convention { kBlas, kColumn, kDescriptor };

struct MatrixArgument {
    const char *name; // its leading dimension is "ld" and this
    Convention convention;
    const void *data;
    blasgpu_type type;
    int64_t ld;
    int64_t batch_stride;
    const int64_t *strides = nullptr; // if given, they replace the layout and ld
};

struct Extent {
    Size rows, cols, count;
};

// Checks the leading dimension, and views op(argument), which has that extent. The view is empty
// unless the routine touches it, and only then must the pointer be valid.
Matrix input_view(const MatrixArgument &argument, const Extent &extent, bool row_major,
                  blasgpu_transpose op, bool touched);
// Also rejects strides with which two of its elements would be one.
Matrix output_view(const MatrixArgument &argument, const Extent &extent, bool row_major,
                   bool touched);

// A value that is given by pointer, in host or device memory.
Scalar scalar_at(const void *pointer, blasgpu_type type, const char *name);

} // namespace blasgpu
