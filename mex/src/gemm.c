/* C = sgemm_cu(transa, transb, alpha, beta, A, B, C), and likewise dgemm_cu, cgemm_cu, zgemm_cu.
 * 'bias' and 'activation' may follow, each with its value. */
#include "commands.h"
#include "context.h"
#include "conversion.h"
#include "factor.h"
#include "flags.h"
#include "operators.h"
#include "transfer.h"

/* alpha or beta */
typedef struct weight {
    argument arg;
    int is_zero; /* one on the device never counts as zero */
    core_scalar on_host;
} weight;

typedef struct gemm_call {
    float_type compute;
    float_type result_type;
    weight alpha, beta;
    factor left, right;
    shape product;
    argument c;    /* with no value if it is not read */
    argument bias; /* likewise */
    blasgpu_bias_kind bias_kind;
    blasgpu_activation activation;
} gemm_call;

static argument numbers_at(const mex_call *call, int position, const char *name,
                           float_type compute) {
    const argument arg = argument_at(call, position, name);
    if (!compute.is_complex && is_complex(arg))
        fail_argument(arg, ID_TYPE, "must be real, but it is complex; use %s",
                      compute.is_single ? "cgemm_cu" : "zgemm_cu");
    return arg;
}

static weight read_weight(argument arg, float_type compute) {
    require_number(arg, "a numeric scalar");
    if (arg.device != NULL) return (weight){.arg = arg};
    const scalar value = read_scalar(arg);
    return (weight){arg, is_zero(value), in_precision(value, compute)};
}

/* C has the product's shape. When beta is 0 it may also be [], or left out. */
static void check_addend(argument arg, weight beta, shape product) {
    if (arg.value == NULL) {
        if (!beta.is_zero) fail_argument(arg, ID_ARGUMENT_COUNT, "is needed unless beta is 0");
        return;
    }
    const shape c = read_matrix(arg);
    const int is_placeholder = c.rows == 0 && c.columns == 0;
    const int fits = c.rows == product.rows && c.columns == product.columns;
    if (!fits && !(is_placeholder && beta.is_zero))
        fail_argument(arg, ID_SHAPE, "must be %zu x %zu like the product, but it is %zu x %zu%s",
                      product.rows, product.columns, c.rows, c.columns,
                      is_placeholder ? "; [] will do only when beta is 0" : "");
}

static void read_bias(gemm_call *gemm, argument arg) {
    const shape given = read_matrix(arg), product = gemm->product;
    const int is_row = given.rows == 1 && given.columns == product.columns;
    if (!is_row && !(given.rows == product.rows && given.columns == 1))
        fail_argument(arg, ID_SHAPE, "must be 1 x %zu or %zu x 1 to fit the product, but it is %s",
                      product.columns, product.rows, size_of(arg));
    gemm->bias = arg;
    gemm->bias_kind = is_row ? BLASGPU_BIAS_PER_COLUMN : BLASGPU_BIAS_PER_ROW;
}

static blasgpu_activation read_activation(argument arg, float_type compute) {
    if (abbreviates(arg, "none")) return BLASGPU_ACTIVATION_NONE;
    if (!abbreviates(arg, "relu"))
        fail_argument(arg, ID_VALUE, "must be 'none' or 'relu', but it is '%.40s'", read_text(arg));
    if (compute.is_complex) fail_argument(arg, ID_VALUE, "can be 'relu' only for a real product");
    return BLASGPU_ACTIVATION_RELU;
}

static void read_epilogue(const mex_call *call, gemm_call *gemm, int position) {
    for (; position <= call->input_count; position += 2) {
        const argument name = with_string_as_char(argument_at(call, position, "name"));
        if (position == call->input_count || !is_text(name))
            fail(call, ID_ARGUMENT_COUNT,
                 "too many arguments (%d); call it as %s(transa, transb, alpha, beta, A, B, C), "
                 "and add only 'bias' or 'activation', each with its value",
                 call->input_count, call->name);
        if (abbreviates(name, "bias"))
            read_bias(gemm, numbers_at(call, position + 1, "bias", gemm->compute));
        else if (abbreviates(name, "activation"))
            gemm->activation = read_activation(
                with_string_as_char(argument_at(call, position + 1, "activation")), gemm->compute);
        else
            fail_argument(name, ID_VALUE, "must be 'bias' or 'activation', but it is '%.40s'",
                          read_text(name));
    }
}

static gemm_call read_gemm(const mex_call *call, float_type compute) {
    gemm_call gemm = {.compute = compute, .result_type = compute};
    const blasgpu_transpose transa = read_flag(argument_at(call, 1, "transa"), FLAG_TRANS);
    const blasgpu_transpose transb = read_flag(argument_at(call, 2, "transb"), FLAG_TRANS);
    gemm.alpha = read_weight(numbers_at(call, 3, "alpha", compute), compute);
    gemm.beta = read_weight(numbers_at(call, 4, "beta", compute), compute);
    const argument a = numbers_at(call, 5, "A", compute);
    const argument b = numbers_at(call, 6, "B", compute);
    argument c = numbers_at(call, 7, "C", compute);
    const int name_follows_b = call->input_count > 7 && is_text(c);
    if (name_follows_b) c.value = NULL;
    gemm.left = make_factor(a, read_matrix(a), transa);
    gemm.right = make_factor(b, read_matrix(b), transb);
    gemm.product = product_shape(gemm.left, gemm.right, "");
    check_addend(c, gemm.beta, gemm.product);
    if (!gemm.beta.is_zero) gemm.c = c;
    read_epilogue(call, &gemm, name_follows_b ? 7 : 8);
    gemm.result_type.is_single &=
        is_single(a) || is_single(b) || is_single(c) || is_single(gemm.bias);
    return gemm;
}

/* Unlike the matrices, it must have the type of the arithmetic already. The host frees it. */
static const void *converted_bias(const gemm_call *gemm) {
    if (gemm->bias.value == NULL || mxIsEmpty(gemm->bias.value)) return NULL;
    const size_t count = mxGetNumberOfElements(gemm->bias.value);
    const elements given = borrow_floats(gemm->bias.value);
    void *bias = mxMalloc(count * element_size(gemm->compute));
    convert(bias, gemm->compute, given.data, type_of(given), count);
    release_elements(given);
    return bias;
}

static mxArray *run_on_host_arrays(const mex_call *call, const gemm_call *gemm) {
    blasgpu_context *context = shared_context(call);
    const mwSize extents[] = {(mwSize)gemm->product.rows, (mwSize)gemm->product.columns};
    /* The result never overwrites C, whose storage the caller's other variables may share. */
    const result d = create_result(call, 2, extents, gemm->result_type);

    /* Borrowing can copy, which would be wasted on an array that the core does not read. */
    elements a = {.data = NULL}, b = a, c = a;
    if (!gemm->alpha.is_zero) borrow_factors(gemm->left, gemm->right, &a, &b);
    if (!gemm->beta.is_zero) c = borrow_elements(gemm->c.value);
    const blasgpu_gemm_desc problem = {
        .size = sizeof problem,
        .layout = BLASGPU_COL_MAJOR,
        .transa = gemm->left.transpose,
        .transb = gemm->right.transpose,
        .compute_type = core_type(gemm->compute),
        .a_type = a.type,
        .b_type = b.type,
        .c_type = c.type,
        .d_type = core_type(d.type),
        .m = (int64_t)gemm->product.rows,
        .n = (int64_t)gemm->product.columns,
        .k = (int64_t)gemm->left.columns,
        .alpha = &gemm->alpha.on_host,
        .beta = &gemm->beta.on_host,
        .a = a.data,
        .b = b.data,
        .c = c.data,
        .d = d.data,
        .bias = converted_bias(gemm),
        .bias_kind = gemm->bias_kind,
        .activation = gemm->activation,
    };
    check_status(call, blasgpu_gemm_ex(context, &problem));
    release_elements(a);
    release_elements(b);
    release_elements(c);
    return finish_result(d);
}

static const void *device_data(argument arg, float_type type) {
    if (arg.value == NULL) return NULL;
    return dense_as(arg.call, on_device(arg), type).data;
}

static const void *weight_address(const weight *scale, float_type type) {
    return scale->arg.device == NULL ? &scale->on_host : device_data(scale->arg, type);
}

static mxArray *run_on_device_arrays(const mex_call *call, const gemm_call *gemm) {
    const device_array d = create_matrix(call, gemm->product, gemm->result_type);
    const blasgpu_gemm_desc problem = {
        .compute_type = core_type(gemm->compute),
        .c_type = core_type(argument_type(gemm->c)),
        .alpha = weight_address(&gemm->alpha, gemm->compute),
        .beta = weight_address(&gemm->beta, gemm->compute),
        .c = device_data(gemm->c, argument_type(gemm->c)),
        .bias = device_data(gemm->bias, gemm->compute),
        .bias_kind = gemm->bias_kind,
        .activation = gemm->activation,
    };
    multiply_factors(call, problem, gemm->left, gemm->right, d);
    return object_for(call, d);
}

static void run_gemm(const mex_call *call, float_type compute) {
    const gemm_call gemm = read_gemm(call, compute);
    call->outputs[0] =
        call->arrays == NULL ? run_on_host_arrays(call, &gemm) : run_on_device_arrays(call, &gemm);
}

void command_sgemm(const mex_call *call) { run_gemm(call, (float_type){.is_single = 1}); }

void command_dgemm(const mex_call *call) { run_gemm(call, (float_type){.is_single = 0}); }

void command_cgemm(const mex_call *call) {
    run_gemm(call, (float_type){.is_single = 1, .is_complex = 1});
}

void command_zgemm(const mex_call *call) { run_gemm(call, (float_type){.is_complex = 1}); }
