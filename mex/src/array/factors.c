#include "array/factors.h"

#include <string.h>

factor make_factor(argument arg, shape stored, blasgpu_transpose transpose) {
    if (transpose == BLASGPU_NO_TRANS) return (factor){arg, transpose, stored.rows, stored.columns};
    return (factor){arg, transpose, stored.columns, stored.rows};
}

static const char *mark(factor side) {
    if (side.transpose == BLASGPU_NO_TRANS) return "";
    return side.transpose == BLASGPU_TRANS && is_complex(side.arg) ? ".'" : "'";
}

shape product_shape(factor left, factor right, const char *lead_in) {
    if (left.columns != right.rows)
        fail_argument(right.arg, ID_SHAPE,
                      "does not fit %s: %s%s%s is %zu x %zu and %s%s is %zu x %zu, but the inner "
                      "sizes must agree",
                      left.arg.name, lead_in, left.arg.name, mark(left), left.rows, left.columns,
                      right.arg.name, mark(right), right.rows, right.columns);
    return (shape){left.rows, right.columns};
}

void start_product(multiplication *work, const mex_call *call, size_t rank, const mwSize *extents,
                   element_type type) {
    work->call = call;
    work->borrowed_count = 0;
    if (call->arrays != NULL) {
        work->device_result = create_array(call, rank, extents, type);
        view_device_page(&work->out, &work->device_result);
    } else {
        work->host_result = create_result(call, rank, extents, type);
        const shape page = {(size_t)extents[0], (size_t)extents[1]};
        view_host_page(&work->out, work->host_result.data, core_type(type), page);
    }
}

void view_input(multiplication *work, view *made, argument arg) {
    if (work->call->arrays != NULL) {
        const device_array array = on_device(arg);
        view_device_page(made, &array);
    } else {
        const elements given = borrow_elements(arg.value);
        work->borrowed[work->borrowed_count++] = given;
        view_host_page(made, given.data, given.type, (shape){extent_of(arg, 0), extent_of(arg, 1)});
    }
}

/* Borrowing can copy a complex array, and Octave wraps each argument anew. So only the values tell,
 * and those of two different arrays nearly always differ at once. */
static int are_one_array(argument left, argument right, elements a, elements b) {
    if (a.type != b.type || (a.data != b.data && !is_complex(left))) return 0;
    const size_t count = mxGetNumberOfElements(left.value);
    if (count == 0 || count != mxGetNumberOfElements(right.value)) return 0;
    return a.data == b.data || memcmp(a.data, b.data, count * a.element_size) == 0;
}

/* Such a matrix goes to the device once. */
static int are_one_host_matrix(argument left, argument right) {
    if (left.device != NULL || right.device != NULL || mxGetM(left.value) != mxGetM(right.value))
        return 0;
    const elements a = borrow_elements(left.value), b = borrow_elements(right.value);
    const int are_one = are_one_array(left, right, a, b);
    release_elements(a);
    release_elements(b);
    return are_one;
}

static void apply_op(view *page, factor side) {
    if (side.transpose == BLASGPU_NO_TRANS) return;
    const int64_t row_step = page->core.strides[0], column_step = page->core.strides[1];
    page->core.rank = 0;
    add_axis(page, (int64_t)side.columns, row_step);
    add_axis(page, (int64_t)side.rows, column_step);
    page->core.conjugated ^= side.transpose == BLASGPU_CONJ_TRANS && is_complex(side.arg);
}

void view_factors(multiplication *work, factor left, factor right) {
    if (work->call->arrays != NULL) {
        const device_array a = on_device(left.arg);
        const device_array b = are_one_host_matrix(left.arg, right.arg) ? a : on_device(right.arg);
        view_device_page(&work->a, &a);
        view_device_page(&work->b, &b);
    } else {
        view_input(work, &work->a, left.arg);
        view_input(work, &work->b, right.arg);
        if (are_one_array(left.arg, right.arg, work->borrowed[0], work->borrowed[1]))
            work->b.core.data = work->a.core.data;
    }
    apply_op(&work->a, left);
    apply_op(&work->b, right);
}

void finish_product(multiplication *work, const blasgpu_matmul_desc *desc) {
    const mex_call *call = work->call;
    check_status(
        call, blasgpu_matmul(call->context, &work->a.core, &work->b.core, &work->out.core, desc));
    for (int i = 0; i < work->borrowed_count; ++i) release_elements(work->borrowed[i]);
    call->outputs[0] = call->arrays != NULL ? object_for(call, work->device_result)
                                            : finish_result(work->host_result);
}
