/* C = sgemm_cu(transa, transb, alpha, beta, A, B, C) */
#include "commands.h"
#include "context.h"
#include "marshal.h"

typedef struct shape {
    size_t rows;
    size_t columns;
} shape;

static shape shape_after(blasgpu_transpose transpose, matrix stored) {
    if (transpose == BLASGPU_NO_TRANS) return (shape){stored.rows, stored.columns};
    return (shape){stored.columns, stored.rows};
}

static const char *mark(blasgpu_transpose transpose) {
    return transpose == BLASGPU_NO_TRANS ? "" : "'";
}

/* C has the product's shape. When beta is 0 it may also be [], or left out. */
static matrix read_addend(argument arg, double beta, shape product) {
    if (arg.value == NULL) {
        if (beta != 0) fail_argument(arg, ID_ARGUMENT_COUNT, "is needed unless beta is 0");
        return (matrix){.array = NULL};
    }
    const matrix c = read_real_matrix(arg);
    const int is_placeholder = c.rows == 0 && c.columns == 0;
    const int fits = c.rows == product.rows && c.columns == product.columns;
    if (!fits && !(is_placeholder && beta == 0))
        fail_argument(arg, ID_SHAPE, "must be %zu x %zu like the product, but it is %zu x %zu%s",
                      product.rows, product.columns, c.rows, c.columns,
                      is_placeholder ? "; [] will do only when beta is 0" : "");
    return c;
}

static int is_single(matrix operand) { return operand.array != NULL && mxIsSingle(operand.array); }

void command_sgemm(const mex_call *call) {
    const blasgpu_transpose transa = read_transpose(argument_at(call, 1, "transa"));
    const blasgpu_transpose transb = read_transpose(argument_at(call, 2, "transb"));
    const double alpha = read_real_scalar(argument_at(call, 3, "alpha"));
    const double beta = read_real_scalar(argument_at(call, 4, "beta"));
    const matrix a = read_real_matrix(argument_at(call, 5, "A"));
    const argument b_argument = argument_at(call, 6, "B");
    const matrix b = read_real_matrix(b_argument);

    const shape left = shape_after(transa, a);
    const shape right = shape_after(transb, b);
    if (left.columns != right.rows)
        fail_argument(b_argument, ID_SHAPE,
                      "does not fit A: A%s is %zu x %zu and B%s is %zu x %zu, but the inner sizes "
                      "must agree",
                      mark(transa), left.rows, left.columns, mark(transb), right.rows,
                      right.columns);
    const shape product = {left.rows, right.columns};
    const matrix c = read_addend(argument_at(call, 7, "C"), beta, product);

    blasgpu_context *context = shared_context(call);
    const blasgpu_type result_type =
        is_single(a) || is_single(b) || is_single(c) ? BLASGPU_TYPE_F32 : BLASGPU_TYPE_F64;
    /* The result never overwrites C, whose storage the caller's other variables may share. */
    mxArray *result = create_result(call, product.rows, product.columns, result_type);

    const float alpha_single = (float)alpha;
    const float beta_single = (float)beta;
    const elements a_elements = borrow_elements(a);
    const elements b_elements = borrow_elements(b);
    const elements c_elements = beta == 0 ? (elements){.data = NULL} : borrow_elements(c);
    const blasgpu_gemm_desc problem = {
        .size = sizeof problem,
        .layout = BLASGPU_COL_MAJOR,
        .transa = transa,
        .transb = transb,
        .compute_type = BLASGPU_TYPE_F32,
        .a_type = a_elements.type,
        .b_type = b_elements.type,
        .c_type = c_elements.type,
        .d_type = result_type,
        .m = (int64_t)product.rows,
        .n = (int64_t)product.columns,
        .k = (int64_t)left.columns,
        .alpha = &alpha_single,
        .beta = &beta_single,
        .a = a_elements.data,
        .b = b_elements.data,
        .c = c_elements.data,
        .d = mxGetData(result),
    };
    check_status(call, blasgpu_gemm_ex(context, &problem));
    call->outputs[0] = result;
}
