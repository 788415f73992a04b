/* Z = pagemtimes_cu(X, Y) and Z = pagemtimes_cu(X, transpX, Y, transpY) */
#include "array/factors.h"
#include "array/operands.h"
#include "runtime/flags.h"

static factor read_factor(const mex_call *call, int side, const char *name, const char *flag_name) {
    const int has_flags = call->input_count == 4;
    const argument array = argument_at(call, has_flags ? 2 * side + 1 : side + 1, name);
    const shape stored = read_pages(array);
    if (!has_flags) return make_factor(array, stored, BLASGPU_NO_TRANS);
    const argument flag = argument_at(call, array.position + 1, flag_name);
    return make_factor(array, stored, read_transpose_word(flag));
}

static int has_scalar_pages(factor side) { return side.rows == 1 && side.columns == 1; }

/* A scalar times a page is a 1 x 1 matrix times each column of the page, laid down as a row. That
 * keeps it a product, which every back end serves. */
static void lay_columns_down(view *page) {
    const int64_t rows = page->core.shape[0], columns = page->core.shape[1];
    const int64_t row_step = page->core.strides[0], column_step = page->core.strides[1];
    page->core.rank = 0;
    add_axis(page, rows, row_step);
    add_axis(page, 1, 0);
    add_axis(page, columns, column_step);
}

/* The core takes only so many axes, so it gets none that is 1 throughout. */
static void add_pages(multiplication *work, argument a, argument b, size_t rank,
                      const mwSize *extents) {
    for (size_t i = 2; i < rank; ++i) {
        if (extents[i] == 1) continue;
        if (work->out.core.rank == BLASGPU_MAX_RANK)
            fail(work->call, ID_SHAPE, "the result has too many dimensions that are not 1");
        add_dimension(&work->a, extent_of(a, i));
        add_dimension(&work->b, extent_of(b, i));
        add_dimension(&work->out, (size_t)extents[i]);
    }
}

static void command_pagemtimes(const mex_call *call) {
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
    const size_t rank = common_rank(x.arg, y.arg);
    const mwSize *extents = expanded_pages(x.arg, y.arg, page);
    const element_type type = common_type(x.arg, y.arg);

    multiplication work;
    start_product(&work, call, rank, extents, type);
    view_factors(&work, a, b);
    if (scales) {
        lay_columns_down(&work.a);
        lay_columns_down(&work.b);
        lay_columns_down(&work.out);
    }
    add_pages(&work, a.arg, b.arg, rank, extents);
    /* With a description, pages of any shape go to gemm. */
    const blasgpu_matmul_desc desc = {.size = sizeof desc, .compute_type = core_type(type)};
    finish_product(&work, &desc);
}

PRIVATE const command page_commands[] = {
    {"pagemtimes_cu", command_pagemtimes, 2, 4, 1, "X, [transpX], Y, [transpY]"},
    {.name = NULL},
};
