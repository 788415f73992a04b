#include "api/arguments.hpp"

#include <algorithm>
#include <cstring>

#include "base/elements.hpp"
#include "base/error.hpp"
#include "dispatch/memory.hpp"

namespace blasgpu {
namespace {

Matrix with_leading_dimension(const MatrixArgument &argument, Size rows, Size cols,
                              bool row_major) {
    const Size run = row_major ? cols : rows;
    const bool is_default = argument.ld == 0 && argument.convention != Convention::kBlas;
    const int64_t ld =
        is_default ? std::max<int64_t>(1, run.value) : checked_ld(argument.ld, argument.name, run);
    return {
        const_cast<void *>(argument.data), argument.type, rows.value, cols.value, ld, row_major};
}

Matrix with_strides(const MatrixArgument &argument, Size rows, Size cols, bool transposed) {
    if (locate(argument.strides) != kHost)
        reject(argument.name, "_strides is in device memory, but must be in host memory");
    const int64_t down = argument.strides[transposed], along = argument.strides[!transposed];
    Matrix matrix{const_cast<void *>(argument.data), argument.type, rows.value, cols.value, along};
    matrix.step = down;
    return matrix.with_shortest_steps();
}

std::string batch_stride_name(const MatrixArgument &argument) {
    return argument.convention != Convention::kDescriptor ? concat("stride", argument.name)
                                                          : concat(argument.name, "_batch_stride");
}

[[noreturn]] void reject_as_too_large(const MatrixArgument &argument, const Extent &extent,
                                      const Matrix &matrix) {
    const auto &[rows, cols, count] = extent;
    const char *name = argument.name;
    const bool is_column = argument.convention == Convention::kColumn;
    reject(name, " is too large to address, with ", rows.name, " = ", rows.value,
           is_column || cols.name == rows.name ? "" : concat(", ", cols.name, " = ", cols.value),
           matrix.count == 1 ? ""
                             : concat(", ", count.name, " = ", count.value, ", ",
                                      batch_stride_name(argument), " = ", matrix.stride),
           argument.strides ? concat(" and ", name, "_strides = ", argument.strides[0], ", ",
                                     argument.strides[1])
           : is_column      ? ""
                            : concat(" and ld", name, " = ", matrix.ld));
}

bool steps_over_runs(const Matrix &x) {
    return (x.step != 0 || x.run_length() == 1) &&
           (x.run_count() == 1 || std::abs(x.ld) > (x.run_length() - 1) * std::abs(x.step));
}

// For a batch that steps over its runs. Two items share an element if the distance between them is
// also that between two elements of one.
bool items_share_elements(const Matrix &x) {
    const int64_t step = x.run_length() == 1 ? 1 : std::abs(x.step), stride = std::abs(x.stride);
    const int64_t run_reach = (x.run_length() - 1) * step, batch_reach = (x.count - 1) * stride;
    const int64_t ld = x.run_count() == 1 ? run_reach + 1 : std::abs(x.ld);
    if (stride == 0) return true;
    if (stride > run_reach && ld > run_reach + batch_reach) return false; // a run of each in turn

    const auto within_run = [&](int64_t gap) { return gap <= run_reach && gap % step == 0; };
    const int64_t last = std::min(batch_reach, (x.run_count() - 1) * ld + run_reach);
    for (int64_t distance = stride; distance <= last; distance += stride) {
        const int64_t runs = distance / ld, rest = distance % ld;
        if (within_run(rest) || (runs + 1 < x.run_count() && within_run(ld - rest))) return true;
    }
    return false;
}

} // namespace

// A misaligned access on the GPU would end the CUDA context of the whole process.
int locate_aligned(const void *pointer, blasgpu_type type, const char *name) {
    const int device = locate(pointer);
    if (device != kHost && (reinterpret_cast<uintptr_t>(pointer) & (alignment_of(type) - 1)) != 0)
        reject(name, " is ", pointer, ", but a device address must be a multiple of the ",
               is_complex(type) ? "size of a real part, " : "element size, ", alignment_of(type));
    return device;
}

bool addressable(const Matrix &matrix) {
    // Six numbers from 0 to below 2^19 cannot overflow.
    if ((matrix.rows | matrix.cols | matrix.count | matrix.step | matrix.ld | matrix.stride) >>
            19 ==
        0)
        return true;
    using Wide = unsigned __int128;
    const auto reach = [](int64_t length, int64_t stride) {
        return Wide(length - 1) * (stride < 0 ? -uint64_t(stride) : uint64_t(stride));
    };
    const auto fits = [size = size_of(matrix.type)](Wide elements) {
        return elements <= PTRDIFF_MAX && elements * size <= PTRDIFF_MAX;
    };
    // The number of elements matters too, since an input's strides may be 0.
    const Wide each = Wide(matrix.rows) * uint64_t(matrix.cols);
    return fits(each) && fits(each * uint64_t(matrix.count)) &&
           fits(1 + reach(matrix.run_length(), matrix.step) + reach(matrix.run_count(), matrix.ld) +
                reach(matrix.count, matrix.stride));
}

bool is_row_major(blasgpu_layout layout) {
    if (layout != BLASGPU_ROW_MAJOR && layout != BLASGPU_COL_MAJOR)
        reject("layout is ", int(layout),
               ", but must be BLASGPU_ROW_MAJOR (101) or BLASGPU_COL_MAJOR (102)");
    return layout == BLASGPU_ROW_MAJOR;
}

bool is_second(int64_t flag, const char *name, const FlagValues &values) {
    const auto &[first, first_name, second_name, gap] = values;
    if (flag != first && flag != first + gap)
        reject(name, " is ", flag, ", but must be BLASGPU_", first_name, " (", first,
               ") or BLASGPU_", second_name, " (", first + gap, ")");
    return flag != first;
}

blasgpu_transpose checked(blasgpu_transpose transpose, const char *name) {
    if (transpose < BLASGPU_NO_TRANS || transpose > BLASGPU_CONJ_TRANS)
        reject(name, " is ", int(transpose),
               ", but must be BLASGPU_NO_TRANS (111), BLASGPU_TRANS (112) or "
               "BLASGPU_CONJ_TRANS (113)");
    return transpose;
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
               ", but must be BLASGPU_TYPE_DEFAULT, _F32, _F64, _F16 (0 to 3), _BF16, _COMPLEX_F32 "
               "or _COMPLEX_F64 (12 to 14)");
    return type_or_float(type, name);
}

bool is_relu(blasgpu_activation activation, blasgpu_type compute_type) {
    if (unsigned(activation) > BLASGPU_ACTIVATION_RELU)
        reject("activation is ", int(activation),
               ", but must be BLASGPU_ACTIVATION_NONE (0) or BLASGPU_ACTIVATION_RELU (1)");
    if (activation == BLASGPU_ACTIVATION_RELU && is_complex(compute_type))
        reject("activation is ReLU, which is for real types, but the product is complex");
    return activation == BLASGPU_ACTIVATION_RELU;
}

Size::Size(int64_t value, const char *name) : value(value), name(name) {
    if (value < 0) reject(name, " is ", value, ", but must be at least 0");
}

int64_t checked_ld(int64_t ld, const char *matrix_name, const Size &run) {
    const int64_t least = std::max<int64_t>(1, run.value);
    if (ld < least)
        reject("ld", matrix_name, " is ", ld, ", but must be at least ", least,
               ", which is max(1, ", run.name, ")");
    return ld;
}

Matrix input_view(const MatrixArgument &argument, const Extent &extent, bool row_major,
                  blasgpu_transpose op, bool touched) {
    const auto &[rows, cols, count] = extent;
    const bool transposed = op != BLASGPU_NO_TRANS;
    // A transposed matrix is the same memory read in the other layout.
    Matrix matrix = argument.strides
                        ? with_strides(argument, rows, cols, transposed)
                        : with_leading_dimension(argument, rows, cols, row_major != transposed);
    if (!touched) return {};

    matrix.conjugated = op == BLASGPU_CONJ_TRANS && is_complex(matrix.type);
    if (count.value > 1 && argument.batch_stride != 0) {
        matrix.count = count.value;
        matrix.stride = argument.batch_stride;
    }
    if (!addressable(matrix)) reject_as_too_large(argument, extent, matrix);
    require_pointer(matrix.data, argument.name);
    matrix.device = locate_aligned(matrix.data, matrix.type, argument.name);
    return matrix.tidied();
}

Matrix output_view(const MatrixArgument &argument, const Extent &extent, bool row_major,
                   bool touched) {
    const Matrix output = input_view(argument, extent, row_major, BLASGPU_NO_TRANS, touched);
    if (!touched || (!argument.strides && extent.count.value == 1)) return output;

    const Matrix nested = steps_over_runs(output) ? output : output.across();
    if (!steps_over_runs(nested))
        reject(argument.name,
               "_strides would let elements of the output overlap: neither may be 0, and the "
               "larger must step over a whole row or column of the smaller");
    if (extent.count.value > 1 && items_share_elements(nested))
        reject(batch_stride_name(argument), " is ", argument.batch_stride, " with ",
               extent.count.name, " = ", extent.count.value,
               ", but no two items may share an element of the output; one item spans ",
               output.items(0, 1).span().bytes() / size_of(output.type), " elements");
    return output;
}

Scalar scalar_at(const void *pointer, blasgpu_type type, const char *name) {
    require_pointer(pointer, name);
    const int device = locate_aligned(pointer, type, name);
    if (device != kHost) return {0, 0, pointer, type, device};
    const auto [re, im] = with_sum_type(type, [&](auto value) {
        std::memcpy(&value, pointer, sizeof value);
        return converted<Complex<double>>(value);
    });
    return {re, im, nullptr, type};
}

} // namespace blasgpu
