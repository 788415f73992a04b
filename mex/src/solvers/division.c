/* A \ B, A / B and pagemldivide. */
#include "array/special_matrices.h"
#include "runtime/flags.h"
#include "solvers/condition.h"
#include "solvers/placement.h"
#include "solvers/systems.h"

#include <math.h>
#include <string.h>

static int has_scalar_pages(device_array a) { return a.extents[0] == 1 && a.extents[1] == 1; }

static size_t count_pages(size_t rank, const mwSize *extents) {
    size_t count = 1;
    for (size_t i = 2; i < rank; ++i) count *= (size_t)extents[i];
    return count;
}

/* One matrix of the array's pages, repeated to match those of an array with these extents. */
static device_array side_by_side(const mex_call *call, device_array array, size_t rank,
                                 const mwSize *extents) {
    if (rank == 2) return array;
    const int is_plain = array.row_step == 1 && array.column_step == (int64_t)array.extents[0];
    if (!is_plain || count_pages(array.rank, array.extents) != count_pages(rank, extents)) {
        mwSize own[MAX_RANK];
        memcpy(own, extents, rank * sizeof *extents);
        memcpy(own, array.extents, 2 * sizeof *extents);
        const device_array repeated = create_array(call, rank, own, array.type);
        assign(call, repeated, array);
        array = repeated;
    }
    return part_of(array, 0, 0, shape_of(array));
}

/* Gives an array with those extents. `rconds` is set only where each page of `a` serves once. */
static device_array divide(const mex_call *call, device_array a, device_array b, size_t rank,
                           const mwSize *extents, element_type type, const double **rconds) {
    if (is_empty(a) || is_empty(b) || has_scalar_pages(a)) {
        const device_array x = create_array(call, rank, extents, type);
        if (is_empty(a) || is_empty(b))
            fill(call, x, (scalar){0, 0});
        else
            map_arrays(call, BLASGPU_DIVIDE, b, &a, x);
        return x;
    }
    /* A lone matrix is factored once, for all the pages of b. */
    const size_t count = a.rank == 2 ? 1 : count_pages(rank, extents);
    const device_array matrices = a.rank == 2 ? a : side_by_side(call, a, rank, extents);
    device_array x =
        solve_systems(call, matrices, side_by_side(call, b, rank, extents), count, rconds);
    if (rconds != NULL && count != count_pages(a.rank, a.extents)) *rconds = NULL;
    if (rank == 2 && is_same_type(x.type, type)) return x;
    x = reshaped(call, dense_as(call, x, type), shape_of(x));
    x.rank = rank;
    memcpy(x.extents, extents, rank * sizeof *extents);
    return x;
}

static void check_fit(argument dividend, size_t given, argument divisor, size_t needed,
                      const char *lines) {
    if (given != needed)
        fail_argument(dividend, ID_SHAPE, "must have %zu %s to fit %s, but it is %s", needed, lines,
                      divisor.name, size_of(dividend));
}

static void command_mrdivide(const mex_call *given) {
    if (is_scalar(array_at(given, 2, "B"))) {
        return_array(given,
                     scaled(BLASGPU_DIVIDE, array_at(given, 1, "A"), array_at(given, 2, "B")));
        return;
    }
    const argument a = operand_at(given, 1, "A"), b = operand_at(given, 2, "B");
    if (serve_special_matrix(BLASGPU_DIVIDE, b, a)) return;
    const shape divisor = read_matrix(b), dividend = read_matrix(a);
    check_fit(a, dividend.columns, b, divisor.columns, "columns");
    const element_type type = common_type(a, b);
    const mex_call placed = place_call(given, divisor, (double)dividend.rows, 1, type);
    const mwSize extents[] = {(mwSize)divisor.rows, (mwSize)dividend.rows};
    const device_array x = divide(&placed, transposed(placed_operand(&placed, b)),
                                  transposed(placed_operand(&placed, a)), 2, extents, type, NULL);
    return_array(&placed, transposed(x));
}

static const double *rconds_alone(const mex_call *call, device_array a, element_type type) {
    const size_t count = count_pages(a.rank, a.extents);
    if (is_empty(a)) {
        const mwSize row[] = {1, (mwSize)count};
        double *infinite = (double *)create_result(call, 2, row, REAL_DOUBLE).data;
        for (size_t i = 0; i < count; ++i) infinite[i] = INFINITY;
        return infinite;
    }
    const double *rconds = NULL;
    const device_array zeros = create_matrix(call, (shape){(size_t)a.extents[0], count}, type);
    fill(call, zeros, (scalar){0, 0});
    solve_systems(call, side_by_side(call, a, a.rank, a.extents), zeros, count, &rconds);
    return rconds;
}

static void return_quotient(const mex_call *given, argument a, blasgpu_transpose op, argument b) {
    const shape stored = read_pages(a), dividend = read_pages(b);
    const shape divisor = op == BLASGPU_NO_TRANS ? stored : (shape){stored.columns, stored.rows};
    const int scales = divisor.rows == 1 && divisor.columns == 1;
    if (!scales) check_fit(b, dividend.rows, a, divisor.rows, "rows");
    const mwSize *extents =
        expanded_pages(a, b, scales ? dividend : (shape){divisor.columns, dividend.columns});
    const size_t rank = common_rank(a, b);
    const element_type type = common_type(a, b);
    result_bytes(given, rank, extents, type);

    const double pages = (double)count_pages(rank, extents), count = rank_of(a) == 2 ? 1 : pages;
    const double columns = (double)dividend.columns * (rank_of(a) == 2 ? pages : 1);
    const mex_call placed = place_call(given, divisor, columns, count, type), *call = &placed;
    device_array matrices = placed_operand(call, a);
    if (op != BLASGPU_NO_TRANS) matrices = transposed(matrices);
    if (op == BLASGPU_CONJ_TRANS) matrices = conjugated(matrices);

    const double *rconds = NULL;
    const device_array x = divide(call, matrices, placed_operand(call, b), rank, extents, type,
                                  call->output_count > 1 ? &rconds : NULL);
    if (call->output_count > 1) {
        mwSize each[MAX_RANK] = {1, 1};
        for (size_t i = 2; i < matrices.rank; ++i) each[i] = matrices.extents[i];
        if (rconds == NULL) rconds = rconds_alone(call, matrices, type);
        call->outputs[1] = rconds_for_user(call, rconds, matrices.rank, each, type);
    }
    return_placed(call, 1, &x);
}

static void command_mldivide(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, 2, "B");
    if (is_scalar(a) && call->arrays != NULL) {
        return_array(call, scaled(BLASGPU_DIVIDE, b, a));
        return;
    }
    if (serve_special_matrix(BLASGPU_DIVIDE, a, b)) return;
    if (!is_scalar(a)) {
        read_matrix(a);
        read_matrix(b);
    }
    return_quotient(call, a, BLASGPU_NO_TRANS, b);
}

static void command_pagemldivide(const mex_call *call) {
    const argument a = operand_at(call, 1, "A"), b = operand_at(call, call->input_count, "B");
    const int has_flag = call->input_count == 3;
    return_quotient(
        call, a, has_flag ? read_transpose_word(argument_at(call, 2, "transpA")) : BLASGPU_NO_TRANS,
        b);
}

PRIVATE const command division_commands[] = {
    {"mldivide", command_mldivide, 2, 2, 1, AS_ON_THE_HOST},
    {"mldivide_cu", command_mldivide, 2, 2, 1, "A, B"},
    {"mrdivide", command_mrdivide, 2, 2, 1, AS_ON_THE_HOST},
    {"pagemldivide", command_pagemldivide, 2, 3, 2, "A, [transpA], B"},
    {"pagemldivide_cu", command_pagemldivide, 2, 3, 2, "A, [transpA], B"},
    {.name = NULL},
};
