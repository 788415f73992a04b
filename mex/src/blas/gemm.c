/* C = sgemm_cu(transa, transb, alpha, beta, A, B, C), and likewise dgemm_cu, cgemm_cu, zgemm_cu.
 * 'bias' and 'activation' may follow, each with its value. */
#include "array/factors.h"
#include "runtime/flags.h"

/* alpha or beta */
typedef struct weight {
    argument arg;
    int is_zero; /* one on the device never counts as zero */
    core_scalar on_host;
} weight;

typedef struct gemm_call {
    element_type compute;
    element_type result_type;
    weight alpha, beta;
    factor left, right;
    shape product;
    argument c;    /* with no value if it is not read */
    argument bias; /* likewise */
    blasgpu_activation activation;
} gemm_call;

static argument numbers_at(const mex_call *call, int position, const char *name,
                           element_type compute) {
    const argument arg = argument_at(call, position, name);
    if (!compute.is_complex && is_complex(arg))
        fail_argument(arg, ID_TYPE, "must be real, but it is complex; use %s",
                      compute.is_single ? "cgemm_cu" : "zgemm_cu");
    return arg;
}

static weight read_weight(argument arg, element_type compute) {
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
}

static blasgpu_activation read_activation(argument arg, element_type compute) {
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

static gemm_call read_gemm(const mex_call *call, element_type compute) {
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

static const void *weight_address(const weight *scale, element_type type) {
    const argument arg = scale->arg;
    if (arg.device == NULL) return &scale->on_host;
    return dense_as(arg.call, *arg.device, type).data;
}

static void run_gemm(const mex_call *call, element_type compute) {
    const gemm_call gemm = read_gemm(call, compute);
    const shape size = gemm.product;
    const mwSize extents[] = {(mwSize)size.rows, (mwSize)size.columns};
    /* The result never overwrites C, whose storage the caller's other variables may share. */
    multiplication work;
    start_product(&work, call, 2, extents, gemm.result_type);
    if (gemm.alpha.is_zero) {
        /* Viewing can copy, which would be wasted on factors that the core does not read. */
        view_host_page(&work.a, NULL, core_type(compute), (shape){size.rows, 0});
        view_host_page(&work.b, NULL, core_type(compute), (shape){0, size.columns});
    } else {
        view_factors(&work, gemm.left, gemm.right);
    }

    view c, bias;
    if (gemm.c.device != NULL && gemm.c.device->is_conjugated) {
        const device_array plain = copy_as(call, *gemm.c.device, gemm.c.device->type);
        view_device_page(&c, &plain);
    } else if (gemm.c.value != NULL) {
        view_input(&work, &c, gemm.c);
    }
    if (gemm.bias.value != NULL) view_input(&work, &bias, gemm.bias);
    const blasgpu_matmul_desc desc = {
        .size = sizeof desc,
        .compute_type = core_type(compute),
        .activation = gemm.activation,
        .alpha = weight_address(&gemm.alpha, compute),
        .beta = weight_address(&gemm.beta, compute),
        .c = gemm.c.value != NULL ? &c.core : NULL,
        .bias = gemm.bias.value != NULL ? &bias.core : NULL,
    };
    finish_product(&work, &desc);
}

static void command_sgemm(const mex_call *call) { run_gemm(call, float_type(1, 0)); }
static void command_dgemm(const mex_call *call) { run_gemm(call, float_type(0, 0)); }
static void command_cgemm(const mex_call *call) { run_gemm(call, float_type(1, 1)); }
static void command_zgemm(const mex_call *call) { run_gemm(call, float_type(0, 1)); }

static const char parameters[] = "transa, transb, alpha, beta, A, B, C";

PRIVATE const command gemm_commands[] = {
    {"sgemm_cu", command_sgemm, 6, 11, 1, parameters},
    {"dgemm_cu", command_dgemm, 6, 11, 1, parameters},
    {"cgemm_cu", command_cgemm, 6, 11, 1, parameters},
    {"zgemm_cu", command_zgemm, 6, 11, 1, parameters},
    {.name = NULL},
};
