// Checks of single arguments. Each failure names the argument as the caller wrote it.
#pragma once

#include "core/gemm.hpp"

namespace blasgpu {

bool is_row_major(blasgpu_layout layout);
bool is_transposed(blasgpu_transpose transpose, const char *name);
blasgpu_type type_or_float(blasgpu_type type, const char *name);
blasgpu_type output_type_or_float(blasgpu_type type, const char *name);

struct Size {
    Size(int64_t value, const char *name);
    int64_t value;
    const char *name;
};

struct MatrixArgument {
    const char *name; // its leading dimension is "ld" and this
    const void *data;
    blasgpu_type type;
    int64_t ld;
    bool zero_ld_is_dense;
    const int64_t *strides = nullptr; // if given, they replace the layout and ld
};

// Checks the leading dimension, and views the argument as rows x cols. The view is empty unless the
// routine touches it, and only then must the pointer be valid.
Matrix view(const MatrixArgument &argument, Size rows, Size cols, bool row_major, bool transposed,
            bool touched);
// Rejects strides with which two elements of an output could be one.
void require_distinct_elements(const Matrix &output, const char *name);

// A float that is given by pointer, in host or device memory.
Scalar scalar_at(const void *pointer, float if_null, const char *name);

} // namespace blasgpu
