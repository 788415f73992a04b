#include "solvers/permutations.h"

#include "array/selections.h"
#include "solvers/lapack.h"

mxArray *permutation_from(const mex_call *call, device_array pivots, size_t rows) {
    const int64_t *partners = fetch_integers(call, pivots);
    /* The vector of lu is a column in Octave, and a row in MATLAB. */
    mxArray *p = count_up_to(call, IS_OCTAVE ? (shape){rows, 1} : (shape){1, rows});
    double *indices = data_of(p);
    for (size_t i = 0; i < shape_of(pivots).rows; ++i) {
        const double own = indices[i];
        indices[i] = indices[partners[i] - 1];
        indices[partners[i] - 1] = own;
    }
    return p;
}

mxArray *host_permutation_matrix(mxArray *p, int by_columns) {
    mxArray *order = mxCreateDoubleScalar((double)mxGetNumberOfElements(p));
    mxArray *level[] = {mxCreateString("()"), mxCreateCellMatrix(1, 2)};
    mxSetCell(level[1], by_columns ? 1 : 0, mxDuplicateArray(p));
    mxSetCell(level[1], by_columns ? 0 : 1, mxCreateString(":"));
    mxArray *inputs[] = {ask_host("eye", 1, &order), ask_host("substruct", 2, level)};
    return ask_host("subsref", 2, inputs);
}

device_array permutation_matrix(const mex_call *call, const mxArray *p, int by_columns) {
    const size_t order = mxGetNumberOfElements(p);
    const device_array matrix = create_matrix(call, (shape){order, order}, REAL_DOUBLE);
    if (order == 0) return matrix;
    const device_array row = result_on_device(call, count_up_to(call, (shape){1, order}));
    map_arrays(call, BLASGPU_EQUAL, as_column(call, result_on_device(call, p)), &row, matrix);
    return by_columns ? transposed(matrix) : matrix;
}

device_array scatter_rows(const mex_call *call, device_array matrix, const mxArray *p) {
    const device_array to = create_like(call, matrix, matrix.type);
    subscript rows =
        read_subscript((argument){.call = call, .name = "p", .value = p}, shape_of(to).rows);
    rows.is_distinct = 1;
    selection chosen;
    select_along(&chosen, to, 0, rows);
    put_selection(call, to, &chosen, matrix);
    return to;
}
