/* C = sgemm_cu(transa, transb, alpha, beta, A, B, C), and likewise dgemm_cu, cgemm_cu, zgemm_cu. */
#include "commands.h"
#include "context.h"
#include "factor.h"
#include "flags.h"
#include "storage.h"

static int is_single(argument arg) { return arg.value != NULL && mxIsSingle(arg.value); }

static argument numbers_at(const mex_call *call, int position, const char *name,
                           float_type compute) {
    const argument arg = argument_at(call, position, name);
    if (!compute.is_complex && arg.value != NULL && mxIsComplex(arg.value))
        fail_argument(arg, ID_TYPE, "must be real, but it is complex; use %s",
                      compute.is_single ? "cgemm_cu" : "zgemm_cu");
    return arg;
}

/* C has the product's shape. When beta is 0 it may also be [], or left out. */
static void check_addend(argument arg, scalar beta, shape product) {
    if (arg.value == NULL) {
        if (!is_zero(beta)) fail_argument(arg, ID_ARGUMENT_COUNT, "is needed unless beta is 0");
        return;
    }
    const shape c = read_matrix(arg);
    const int is_placeholder = c.rows == 0 && c.columns == 0;
    const int fits = c.rows == product.rows && c.columns == product.columns;
    if (!fits && !(is_placeholder && is_zero(beta)))
        fail_argument(arg, ID_SHAPE, "must be %zu x %zu like the product, but it is %zu x %zu%s",
                      product.rows, product.columns, c.rows, c.columns,
                      is_placeholder ? "; [] will do only when beta is 0" : "");
}

/* Borrowing can copy, which would be wasted on an array that the core does not read. */
static elements borrow_unless_zero(scalar weight, argument arg) {
    return is_zero(weight) ? (elements){.data = NULL} : borrow_elements(arg.value);
}

static void gemm(const mex_call *call, float_type compute) {
    const blasgpu_transpose transa = read_flag(argument_at(call, 1, "transa"), FLAG_TRANS);
    const blasgpu_transpose transb = read_flag(argument_at(call, 2, "transb"), FLAG_TRANS);
    const scalar alpha = read_scalar(numbers_at(call, 3, "alpha", compute));
    const scalar beta = read_scalar(numbers_at(call, 4, "beta", compute));
    const argument a = numbers_at(call, 5, "A", compute);
    const argument b = numbers_at(call, 6, "B", compute);
    const argument c = numbers_at(call, 7, "C", compute);
    const factor left = make_factor(a, read_matrix(a), transa);
    const factor right = make_factor(b, read_matrix(b), transb);
    const shape product = product_shape(left, right, "");
    check_addend(c, beta, product);

    blasgpu_context *context = shared_context(call);
    const float_type result_type = {.is_single = compute.is_single &&
                                                 (is_single(a) || is_single(b) || is_single(c)),
                                    .is_complex = compute.is_complex};
    const mwSize extents[] = {(mwSize)product.rows, (mwSize)product.columns};
    /* The result never overwrites C, whose storage the caller's other variables may share. */
    const result d = create_result(call, 2, extents, result_type);

    const core_scalar core_alpha = in_precision(alpha, compute);
    const core_scalar core_beta = in_precision(beta, compute);
    const elements a_elements = borrow_unless_zero(alpha, a);
    const elements b_elements = borrow_unless_zero(alpha, b);
    const elements c_elements = borrow_unless_zero(beta, c);
    const blasgpu_gemm_desc problem = {
        .size = sizeof problem,
        .layout = BLASGPU_COL_MAJOR,
        .transa = transa,
        .transb = transb,
        .compute_type = core_type(compute),
        .a_type = a_elements.type,
        .b_type = b_elements.type,
        .c_type = c_elements.type,
        .d_type = core_type(result_type),
        .m = (int64_t)product.rows,
        .n = (int64_t)product.columns,
        .k = (int64_t)left.columns,
        .alpha = &core_alpha,
        .beta = &core_beta,
        .a = a_elements.data,
        .b = b_elements.data,
        .c = c_elements.data,
        .d = d.data,
    };
    check_status(call, blasgpu_gemm_ex(context, &problem));
    release_elements(a_elements);
    release_elements(b_elements);
    release_elements(c_elements);
    call->outputs[0] = finish_result(d);
}

void command_sgemm(const mex_call *call) { gemm(call, (float_type){.is_single = 1}); }

void command_dgemm(const mex_call *call) { gemm(call, (float_type){.is_single = 0}); }

void command_cgemm(const mex_call *call) {
    gemm(call, (float_type){.is_single = 1, .is_complex = 1});
}

void command_zgemm(const mex_call *call) { gemm(call, (float_type){.is_complex = 1}); }
