#include "api/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "core/memory.hpp"

namespace blasgpu {
namespace {

// A misaligned access on the GPU would end the CUDA context of the whole process.
int locate_aligned(const void *pointer, blasgpu_type type, const char *name) {
    const int device = locate(pointer);
    if (device != kHost && reinterpret_cast<uintptr_t>(pointer) % size_of(type) != 0)
        reject(name, " is ", pointer,
               ", but a device address must be a multiple of the element size, ", size_of(type));
    return device;
}

bool addressable(const Matrix &matrix) {
    // The count matters too, since an input's strides may be 0.
    const __int128 most = PTRDIFF_MAX / size_of(matrix.type),
                   count = __int128(matrix.rows) * matrix.cols;
    const auto reach = [](int64_t length, __int128 stride) {
        return (length - 1) * (stride < 0 ? -stride : stride);
    };
    return count <= most &&
           reach(matrix.run_length(), matrix.step) + reach(matrix.run_count(), matrix.ld) < most;
}

Matrix with_leading_dimension(const MatrixArgument &argument, Size rows, Size cols,
                              bool row_major) {
    const Size run = row_major ? cols : rows;
    const int64_t least_ld = std::max<int64_t>(1, run.value);
    const int64_t ld = argument.ld == 0 && argument.zero_ld_is_dense ? least_ld : argument.ld;
    if (ld < least_ld)
        reject("ld", argument.name, " is ", ld, ", but must be at least ", least_ld,
               ", which is max(1, ", run.name, ")");
    return {
        const_cast<void *>(argument.data), argument.type, rows.value, cols.value, ld, row_major};
}

// Runs follow the shorter stride, unless that one goes nowhere.
Matrix with_strides(const MatrixArgument &argument, Size rows, Size cols, bool transposed) {
    if (locate(argument.strides) != kHost)
        reject(argument.name, "_strides is in device memory, but must be in host memory");
    const int64_t down = argument.strides[transposed], along = argument.strides[!transposed];
    const auto distance = [](int64_t length, int64_t stride) {
        return length == 1 || stride == 0 ? INFINITY : std::abs(double(stride));
    };
    const Matrix matrix{const_cast<void *>(argument.data),
                        argument.type,
                        rows.value,
                        cols.value,
                        along,
                        false,
                        kHost,
                        down};
    const Matrix best =
        distance(cols.value, along) < distance(rows.value, down) ? matrix.across() : matrix;
    // BLAS sees a vector with gaps as runs of one element.
    return best.run_count() == 1 && best.step > 1 ? best.across() : best;
}

} // namespace

bool is_row_major(blasgpu_layout layout) {
    if (layout != BLASGPU_ROW_MAJOR && layout != BLASGPU_COL_MAJOR)
        reject("layout is ", int(layout),
               ", but must be BLASGPU_ROW_MAJOR (101) or BLASGPU_COL_MAJOR (102)");
    return layout == BLASGPU_ROW_MAJOR;
}

bool is_transposed(blasgpu_transpose transpose, const char *name) {
    if (transpose < BLASGPU_NO_TRANS || transpose > BLASGPU_CONJ_TRANS)
        reject(name, " is ", int(transpose),
               ", but must be BLASGPU_NO_TRANS (111), BLASGPU_TRANS (112) or "
               "BLASGPU_CONJ_TRANS (113)");
    return transpose != BLASGPU_NO_TRANS;
}

blasgpu_type type_or_float(blasgpu_type type, const char *name) {
    if (unsigned(type) > kLastType)
        reject(name, " is ", int(type), ", but must be one of the BLASGPU_TYPE_* values (0 to ",
               int(kLastType), ")");
    return type == BLASGPU_TYPE_DEFAULT ? BLASGPU_TYPE_F32 : type;
}

blasgpu_type output_type_or_float(blasgpu_type type, const char *name) {
    if (type != BLASGPU_TYPE_DEFAULT && !serves_as_output(type))
        reject(name, " is ", int(type),
               ", but a result's type must be BLASGPU_TYPE_DEFAULT, _F32 or _F64 (0 to 2)");
    return type_or_float(type, name);
}

Size::Size(int64_t value, const char *name) : value(value), name(name) {
    if (value < 0) reject(name, " is ", value, ", but must be at least 0");
}

Matrix view(const MatrixArgument &argument, Size rows, Size cols, bool row_major, bool transposed,
            bool touched) {
    const char *name = argument.name;
    // A transposed matrix is the same memory read in the other layout.
    Matrix matrix = argument.strides
                        ? with_strides(argument, rows, cols, transposed)
                        : with_leading_dimension(argument, rows, cols, row_major != transposed);
    if (!touched) return {};

    if (!addressable(matrix))
        reject(name, " is too large to address, with ", rows.name, " = ", rows.value, ", ",
               cols.name, " = ", cols.value, " and ",
               argument.strides
                   ? concat(name, "_strides = ", argument.strides[0], ", ", argument.strides[1])
                   : concat("ld", name, " = ", matrix.ld));
    require_pointer(matrix.data, name);
    matrix.device = locate_aligned(matrix.data, matrix.type, name);
    return matrix.tidied();
}

void require_distinct_elements(const Matrix &output, const char *name) {
    const auto steps_over_runs = [](const Matrix &x) {
        return (x.step != 0 || x.run_length() == 1) &&
               (x.run_count() == 1 || std::abs(x.ld) > (x.run_length() - 1) * std::abs(x.step));
    };
    if (!output.empty() && !steps_over_runs(output) && !steps_over_runs(output.across()))
        reject(name, "_strides would let elements of the output overlap: neither may be 0, and the "
                     "larger must step over a whole row or column of the smaller");
}

Scalar scalar_at(const void *pointer, float if_null, const char *name) {
    Scalar scalar{if_null};
    if (!pointer) return scalar;
    scalar.device = locate_aligned(pointer, BLASGPU_TYPE_F32, name);
    if (scalar.device == kHost)
        std::memcpy(&scalar.value, pointer, sizeof scalar.value);
    else
        scalar.on_device = static_cast<const float *>(pointer);
    return scalar;
}

} // namespace blasgpu
