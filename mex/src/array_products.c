/* A * B, dot and norm of blasgpu.array. */
#include "commands.h"
#include "context.h"
#include "factor.h"
#include "flags.h"
#include "operators.h"
#include "transfer.h"

blas_matrix blas_form(device_array matrix) {
    const int64_t rows = (int64_t)matrix.extents[0], columns = (int64_t)matrix.extents[1];
    if (is_dense(matrix))
        return (blas_matrix){matrix.data, BLASGPU_NO_TRANS, rows, columns, matrix.is_conjugated};
    const blasgpu_transpose op = matrix.is_conjugated ? BLASGPU_CONJ_TRANS : BLASGPU_TRANS;
    return (blas_matrix){matrix.data, op, columns, rows, 0};
}

/* A conjugate is the conjugate transpose of the transpose. */
static blasgpu_transpose set_strides(int64_t *strides, device_array matrix) {
    const device_array stored = matrix.is_conjugated ? transposed(matrix) : matrix;
    strides[0] = stored.row_step;
    strides[1] = stored.column_step;
    return matrix.is_conjugated ? BLASGPU_CONJ_TRANS : BLASGPU_NO_TRANS;
}

void multiply_arrays(const mex_call *call, blasgpu_gemm_desc problem, device_array a,
                     device_array b, device_array d) {
    int64_t a_strides[2], b_strides[2];
    problem.size = sizeof problem;
    problem.transa = set_strides(a_strides, a);
    problem.transb = set_strides(b_strides, b);
    problem.a_strides = a_strides;
    problem.b_strides = b_strides;
    problem.a_type = core_type(a.type);
    problem.b_type = core_type(b.type);
    problem.d_type = core_type(d.type);
    problem.m = (int64_t)d.extents[0];
    problem.n = (int64_t)d.extents[1];
    problem.k = (int64_t)a.extents[1];
    problem.a = a.data;
    problem.b = b.data;
    problem.d = d.data;
    check_status(call, blasgpu_gemm_ex(shared_context(call), &problem));
}

/* The sum of x(i) y(i). */
static device_array inner_product(const mex_call *call, device_array x, device_array y,
                                  float_type type) {
    const int uses_dotc = x.is_conjugated;
    const void *left = dense_as(call, uses_dotc ? conjugated(x) : x, type).data;
    const void *right = dense_as(call, y, type).data;
    const device_array sum = create_matrix(call, (shape){1, 1}, type);
#define DOT(routine)                                                                               \
    blasgpu_##routine(shared_context(call), (int64_t)count_of(shape_of(x)), left, 1, right, 1,     \
                      (void *)sum.data)
    check_status(call, BY_TYPE(type, DOT(sdot), DOT(ddot), uses_dotc ? DOT(cdotc) : DOT(cdotu),
                               uses_dotc ? DOT(zdotc) : DOT(zdotu)));
#undef DOT
    return sum;
}

device_array matrix_times_column(const mex_call *call, device_array matrix, device_array column) {
    const float_type type = matrix.type;
    const blas_matrix a = blas_form(matrix);
    const void *x = dense_as(call, a.conjugates_rest ? conjugated(column) : column, type).data;
    const device_array y = create_matrix(call, (shape){shape_of(matrix).rows, 1}, type);
    const core_scalar one = in_precision((scalar){1, 0}, type);
    const core_scalar zero = in_precision((scalar){0, 0}, type);
#define GEMV(letter, alpha, beta)                                                                  \
    blasgpu_##letter##gemv(shared_context(call), BLASGPU_COL_MAJOR, a.transpose, a.rows,           \
                           a.columns, alpha, a.data, a.rows, x, 1, beta, (void *)y.data, 1)
    check_status(call, BY_TYPE(type, GEMV(s, 1, 0), GEMV(d, 1, 0), GEMV(c, &one, &zero),
                               GEMV(z, &one, &zero)));
#undef GEMV
    return a.conjugates_rest ? conjugated(y) : y;
}

static device_array product(const mex_call *call, device_array a, device_array b, shape size,
                            float_type type) {
    if (count_of(size) == 1) return inner_product(call, a, b, type);
    /* gemv would need a converted copy of the matrix, and leaves y unset if that is empty. */
    const int has_terms = count_of(size) > 0 && a.extents[1] > 0;
    if (has_terms && size.columns == 1 && is_same_type(a.type, type))
        return matrix_times_column(call, a, b);
    if (has_terms && size.rows == 1 && is_same_type(b.type, type))
        return transposed(matrix_times_column(call, transposed(b), transposed(a)));
    const device_array d = create_matrix(call, size, type);
    multiply_arrays(call, (blasgpu_gemm_desc){.size = 0}, a, b, d);
    return d;
}

void command_mtimes(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, 2, "B");
    if (is_scalar(a) || is_scalar(b)) {
        return_array(call, apply_operator(BLASGPU_MULTIPLY, a, b));
        return;
    }
    const factor left = make_factor(a, read_matrix(a), BLASGPU_NO_TRANS);
    const shape size = product_shape(left, make_factor(b, read_matrix(b), BLASGPU_NO_TRANS), "");
    return_array(call, product(call, on_device(a), on_device(b), size, common_type(a, b)));
}

void command_dot(const mex_call *call) {
    const argument x = operand_at(call, 1, "x"), y = operand_at(call, 2, "y");
    const size_t length = vector_length(x, read_matrix(x));
    if (vector_length(y, read_matrix(y)) != length)
        fail_argument(y, ID_SHAPE, "must have %zu elements to fit x, but it is %s", length,
                      size_of(y));
    return_array(call,
                 inner_product(call, conjugated(on_device(x)), on_device(y), common_type(x, y)));
}

static void check_kind_of_norm(argument x, argument kind) {
    const shape size = read_matrix(x);
    const int is_word = kind.value != NULL && is_text(kind);
    if (is_word && abbreviates(with_string_as_char(kind), "fro")) return;
    if (is_word || (kind.value != NULL && read_scalar(kind).real != 2))
        fail_argument(kind, ID_NOT_SUPPORTED, "must be 2 or 'fro'; gather x for other norms");
    if (size.rows > 1 && size.columns > 1)
        fail_argument(x, ID_NOT_SUPPORTED,
                      "is a matrix, whose 2-norm needs an SVD; use norm(x, 'fro'), or gather x");
}

void command_norm(const mex_call *call) {
    const argument arg = operand_at(call, 1, "x");
    check_kind_of_norm(arg, argument_at(call, 2, "p"));
    const device_array x = on_device(arg);
    const device_array norm = create_matrix(call, (shape){1, 1}, (float_type){x.type.is_single, 0});
#define NORM(routine)                                                                              \
    blasgpu_##routine(shared_context(call), (int64_t)count_of(shape_of(x)), (void *)x.data, 1,     \
                      (void *)norm.data)
    check_status(call, BY_TYPE(x.type, NORM(snrm2), NORM(dnrm2), NORM(scnrm2), NORM(dznrm2)));
#undef NORM
    return_array(call, norm);
}
