#include "solvers/permutations.h"

#include "solvers/lapack.h"

static mxArray *count_up_to(const mex_call *call, size_t last) {
    /* The vector of lu is a column in Octave, and a row in MATLAB. */
    const mwSize extents[] = {IS_OCTAVE ? (mwSize)last : 1, IS_OCTAVE ? 1 : (mwSize)last};
    const result vector = create_result(call, 2, extents, REAL_DOUBLE);
    for (size_t i = 0; i < last; ++i) ((double *)vector.data)[i] = (double)(i + 1);
    return finish_result(vector);
}

mxArray *permutation_from(const mex_call *call, device_array pivots, size_t rows) {
    const int64_t *partners = fetch_integers(call, pivots);
    mxArray *p = count_up_to(call, rows);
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

/* Element (i, j) is max(1 - |p(i) - j|, 0). */
device_array permutation_matrix(const mex_call *call, const mxArray *p, int by_columns) {
    const size_t order = mxGetNumberOfElements(p);
    const device_array matrix = create_matrix(call, (shape){order, order}, REAL_DOUBLE);
    if (order == 0) return matrix;
    const device_array column = reshaped(call, result_on_device(call, p), (shape){order, 1});
    const device_array row =
        reshaped(call, result_on_device(call, count_up_to(call, order)), (shape){1, order});
    map_arrays(call, BLASGPU_SUBTRACT, column, &row, matrix);
    map_arrays(call, BLASGPU_ABSOLUTE, matrix, NULL, matrix);
    view one, distances;
    view_number(&one, (scalar){1, 0});
    view_array(&distances, matrix);
    map(call, BLASGPU_SUBTRACT, &one, &distances, matrix);
    update(call, matrix, BLASGPU_MAXIMUM, 0);
    return by_columns ? transposed(matrix) : matrix;
}

/* The result is stored by rows, so that each row that moves is one plain copy. */
device_array scatter_rows(const mex_call *call, device_array matrix, const mxArray *p) {
    const device_array from = copy_as(call, transposed(matrix), matrix.type);
    const device_array to = copy_as(call, from, matrix.type);
    const double *indices = data_of(p);
    const size_t rows = shape_of(matrix).rows;
    for (size_t i = 0; i < rows; ++i) {
        const size_t place = (size_t)indices[i] - 1;
        if (place != i) assign(call, page_of(to, place, rows), page_of(from, i, rows));
    }
    return transposed(to);
}
