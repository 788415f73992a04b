/* Z = pagemtimes_cu(X, Y) and Z = pagemtimes_cu(X, transpX, Y, transpY) */
#include "batch.h"
#include "commands.h"
#include "factor.h"
#include "flags.h"
#include "operators.h"
#include "transfer.h"

static factor read_factor(const mex_call *call, int side, const char *name, const char *flag_name) {
    const int has_flags = call->input_count == 4;
    const argument array = argument_at(call, has_flags ? 2 * side + 1 : side + 1, name);
    const shape stored = read_pages(array);
    if (!has_flags) return make_factor(array, stored, BLASGPU_NO_TRANS);
    const argument flag = argument_at(call, array.position + 1, flag_name);
    return make_factor(array, stored, read_transpose_word(flag));
}

static int has_scalar_pages(factor side) { return side.rows == 1 && side.columns == 1; }

static size_t common_rank(factor x, factor y) {
    return rank_of(x.arg) > rank_of(y.arg) ? rank_of(x.arg) : rank_of(y.arg);
}

static size_t expanded_extent(factor x, factor y, size_t dimension) {
    const size_t in_x = extent_of(x.arg, dimension), in_y = extent_of(y.arg, dimension);
    if (in_x != in_y && in_x != 1 && in_y != 1)
        fail_argument(y.arg, ID_SHAPE,
                      "does not fit X in dimension %zu, where the sizes must agree or one must be "
                      "1: X is %s and Y is %s",
                      dimension + 1, size_of(x.arg), size_of(y.arg));
    return in_x == 1 ? in_y : in_x;
}

static mwSize *result_extents(factor x, factor y, shape page) {
    const size_t rank = common_rank(x, y);
    mwSize *extents = mxMalloc(rank * sizeof *extents);
    extents[0] = (mwSize)page.rows;
    extents[1] = (mwSize)page.columns;
    for (size_t i = 2; i < rank; ++i) extents[i] = (mwSize)expanded_extent(x, y, i);
    return extents;
}

/* To the core, a scalar times a page is a 1 x 1 matrix times a row of the page's elements. If op()
 * reorders those, each column of the result is such a product. */
static void plan_scaling(batch *products, factor page, int64_t b_strides[2]) {
    const int64_t rows = (int64_t)page.rows, columns = (int64_t)page.columns;
    if (page.transpose == BLASGPU_NO_TRANS || rows == 1 || columns == 1) {
        products->item.n = rows * columns;
        return;
    }
    b_strides[0] = columns;
    b_strides[1] = 1;
    products->item.b_strides = b_strides;
    products->item.n = rows;
    add_axis(products, (axis){.extent = columns, .b_stride = 1, .d_stride = rows});
}

static void add_page_axes(batch *products, factor a, factor b, shape page, const mwSize *extents) {
    int64_t a_stride = (int64_t)(a.rows * a.columns), b_stride = (int64_t)(b.rows * b.columns);
    int64_t d_stride = (int64_t)(page.rows * page.columns);
    for (size_t i = 2; i < common_rank(a, b); ++i) {
        const int64_t in_a = (int64_t)extent_of(a.arg, i);
        const int64_t in_b = (int64_t)extent_of(b.arg, i);
        const int64_t in_d = (int64_t)extents[i];
        add_axis(products,
                 (axis){in_d, in_a > 1 ? a_stride : 0, in_b > 1 ? b_stride : 0, d_stride});
        a_stride *= in_a;
        b_stride *= in_b;
        d_stride *= in_d;
    }
}

static elements device_pages(argument arg) {
    device_array array = on_device(arg);
    array = dense_as(arg.call, array, array.type);
    return (elements){array.data, core_type(array.type), element_size(array.type), NULL};
}

/* Whether they are one blasgpu.array, of which a single copy will do. */
static int are_one_array(const device_array *a, const device_array *b) {
    return a != NULL && b != NULL && a->data == b->data && has_same_size(*a, *b) &&
           is_dense(*a) == is_dense(*b) && a->is_conjugated == b->is_conjugated;
}

static void multiply_pages(const mex_call *call, batch *products, factor a, factor b, char *z) {
    elements a_elements, b_elements;
    if (call->arrays == NULL) {
        borrow_factors(a, b, &a_elements, &b_elements);
    } else {
        a_elements = device_pages(a.arg);
        b_elements = are_one_array(a.arg.device, b.arg.device) ? a_elements : device_pages(b.arg);
    }
    run_batch(call, products, a_elements, b_elements, z, common_type(a.arg, b.arg));
    release_elements(a_elements);
    release_elements(b_elements);
}

void command_pagemtimes(const mex_call *call) {
    if (call->input_count == 3)
        fail(call, ID_ARGUMENT_COUNT,
             "give both flags or neither, as in pagemtimes_cu(X, transpX, Y, transpY)");
    const factor x = read_factor(call, 0, "X", "transpX");
    const factor y = read_factor(call, 1, "Y", "transpY");

    /* A 1 x 1 page scales a page of any shape, as in mtimes. It commutes, so it goes first. */
    const int swaps = has_scalar_pages(y) && x.columns != 1;
    const factor a = swaps ? y : x, b = swaps ? x : y;
    const int scales = has_scalar_pages(a);
    const shape page = scales ? (shape){b.rows, b.columns} : product_shape(x, y, "on each page, ");
    const size_t rank = common_rank(x, y);
    const mwSize *extents = result_extents(x, y, page);
    const float_type type = common_type(x.arg, y.arg);

    /* An empty result stays a product of size 0, which still checks the back end. */
    batch products = {.item = {.transa = a.transpose, .transb = b.transpose}};
    int64_t b_strides[2];
    if (result_bytes(call, rank, extents, type) > 0) {
        products.item.m = (int64_t)a.rows;
        products.item.n = (int64_t)b.columns;
        products.item.k = (int64_t)a.columns;
        if (scales) plan_scaling(&products, b, b_strides);
        add_page_axes(&products, a, b, page, extents);
    }

    if (call->arrays != NULL) {
        const device_array z = create_array(call, rank, extents, type);
        /* A single page may be a transposed view, which then needs no copy. */
        if (rank == 2 && !scales && count_of(page) > 0)
            multiply_factors(call, (blasgpu_gemm_desc){.size = 0}, a, b, z);
        else
            multiply_pages(call, &products, a, b, z.data);
        return_array(call, z);
    } else {
        const result z = create_result(call, rank, extents, type);
        multiply_pages(call, &products, a, b, z.data);
        call->outputs[0] = finish_result(z);
    }
}
