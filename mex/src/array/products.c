/* A * B of blasgpu.array. */
#include "array/factors.h"
#include "array/special_matrices.h"

static void command_mtimes(const mex_call *call) {
    const argument a = array_at(call, 1, "A"), b = array_at(call, 2, "B");
    if (is_scalar(a) || is_scalar(b)) {
        return_array(call, is_scalar(b) ? scaled(BLASGPU_MULTIPLY, a, b)
                                        : scaled(BLASGPU_MULTIPLY, b, a));
        return;
    }
    if (is_integer(a) || is_integer(b)) leave_to_host(call);
    if (serve_special_matrix(BLASGPU_MULTIPLY, a, b) ||
        serve_special_matrix(BLASGPU_MULTIPLY, b, a))
        return;
    const factor left = make_factor(a, read_matrix(a), BLASGPU_NO_TRANS);
    const factor right = make_factor(b, read_matrix(b), BLASGPU_NO_TRANS);
    const shape size = product_shape(left, right, "");
    const mwSize extents[] = {(mwSize)size.rows, (mwSize)size.columns};
    multiplication work;
    start_product(&work, call, 2, extents, common_type(a, b));
    view_factors(&work, left, right);
    finish_product(&work, NULL);
}

PRIVATE const command product_commands[] = {
    {"mtimes", command_mtimes, 2, 2, 1, AS_ON_THE_HOST},
    {.name = NULL},
};
