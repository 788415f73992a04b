#include "array/condition.h"

#include "array/triangles.h"

#include <math.h>
#include <string.h>

enum { SMALL_ORDER = 64, MOST_ROUNDS = 5 };

/* A first estimate this far from the threshold of the warning is not refined. */
static const double safe_margin = 1000;

/* A dense array on the device, and its values on the host. */
typedef struct probe {
    const mex_call *call;
    device_array array;
    size_t length;
    size_t parts; /* of each value: 2 if it is complex */
    double *values;
    void *staged; /* the values in the array's precision */
} probe;

static probe probe_of(const mex_call *call, device_array array) {
    const size_t length = count_of(shape_of(array)), parts = array.type.is_complex ? 2 : 1;
    return (probe){.call = call,
                   .array = array,
                   .length = length,
                   .parts = parts,
                   .values = mxMalloc(length * parts * sizeof(double)),
                   .staged = mxMalloc(length * element_size(array.type))};
}

static float_type type_of_values(probe x) { return (float_type){0, x.array.type.is_complex}; }

static void fetch(probe x, device_array from) {
    download(x.call, x.staged, from);
    convert(x.values, type_of_values(x), x.staged, x.array.type, x.length);
}

static void solve_in_place(probe x, device_array matrix, blasgpu_uplo uplo) {
    convert(x.staged, x.array.type, x.values, type_of_values(x), x.length);
    overwrite(x.call, x.array, x.staged);
    fetch(x, substitute(x.call, matrix, uplo, x.array));
}

/* NaN counts as infinite, so that no comparison loses it. */
static double magnitude(probe x, size_t i) {
    const double *value = x.values + i * x.parts;
    const double size = x.parts == 2 ? hypot(value[0], value[1]) : fabs(value[0]);
    return isnan(size) ? INFINITY : size;
}

static size_t index_of_largest(probe x) {
    size_t index = 0;
    double largest = 0;
    for (size_t i = 0; i < x.length; ++i) {
        const double size = magnitude(x, i);
        if (size <= largest) continue;
        largest = size;
        index = i;
    }
    return index;
}

/* The condition is at most what it would be if nothing cancelled in the substitution. That settles
 * most small matrices with a single wait. */
static double upper_bound(probe matrix, blasgpu_uplo uplo) {
    const size_t order = shape_of(matrix.array).rows;
    fetch(matrix, matrix.array);
    double inverse_sums[SMALL_ORDER], norm = 0, inverse_norm = 0;
    for (size_t step = 0; step < order; ++step) {
        const size_t j = uplo == BLASGPU_UPPER ? step : order - 1 - step;
        const size_t first = uplo == BLASGPU_UPPER ? 0 : j + 1;
        const double pivot = magnitude(matrix, j * order + j);
        double sum = pivot, growth = 1;
        for (size_t i = first; i < first + step; ++i) {
            const double size = magnitude(matrix, j * order + i);
            sum += size;
            growth += size * inverse_sums[i];
        }
        inverse_sums[j] = growth / pivot;
        if (!isfinite(sum + inverse_sums[j])) return INFINITY;
        if (sum > norm) norm = sum;
        if (inverse_sums[j] > inverse_norm) inverse_norm = inverse_sums[j];
    }
    return norm * inverse_norm;
}

static int has_zero_on_diagonal(probe x, device_array matrix) {
    device_array diagonal = part_of(matrix, 0, 0, (shape){x.length, 1});
    diagonal.row_step += matrix.column_step;
    fetch(x, diagonal);
    for (size_t i = 0; i < x.length; ++i)
        if (magnitude(x, i) == 0) return 1;
    return 0;
}

static double one_norm(const mex_call *call, device_array matrix) {
    const float_type real = {.is_single = matrix.type.is_single};
    const shape row = {1, shape_of(matrix).columns};
    const probe sums = probe_of(call, reduce(call, BLASGPU_NORM_1, matrix, NULL, row, real));
    fetch(sums, sums.array);
    return magnitude(sums, index_of_largest(sums));
}

/* A matrix's structure could cancel values that have a pattern. */
static void scatter(probe x, double size) {
    uint32_t state = 1;
    for (size_t i = 0; i < x.length * x.parts; ++i) {
        state = state * 1664525 + 1013904223;
        x.values[i] = size * (state * 0x1p-31 - 1);
    }
}

static void keep_directions(probe x, double size) {
    for (size_t i = 0; i < x.length; ++i) {
        double *value = x.values + i * x.parts;
        const double old = magnitude(x, i);
        if (old == 0) value[0] = size;
        for (size_t part = 0; old != 0 && part < x.parts; ++part)
            value[part] = value[part] / old * size;
    }
}

/* Hager's method. The inverse's 1-norm is that of its heaviest column. If s holds the directions of
 * A \ x, each element of A' \ s is a lower bound for one column, and the largest says which to take
 * as the next x. */
condition estimate_condition(const mex_call *call, device_array matrix, blasgpu_uplo uplo) {
    const size_t order = shape_of(matrix).rows;
    const double most = order <= SMALL_ORDER ? upper_bound(probe_of(call, matrix), uplo) : INFINITY;
    if (most * epsilon_of(matrix.type) < 1)
        return (condition){.is_known = 1, .reciprocal = 1 / most};

    const probe x = probe_of(call, create_matrix(call, (shape){order, 1}, matrix.type));
    if (has_zero_on_diagonal(x, matrix))
        return (condition){.is_known = 1, .has_zero_on_diagonal = 1};
    /* Right-hand sides of this size keep every step in range, however the matrix is scaled. */
    const double root_of_norm = sqrt(one_norm(call, matrix));
    if (isinf(root_of_norm)) return (condition){.is_known = 1};

    double estimate = 0;
    scatter(x, root_of_norm);
    for (int i = 0; i < MOST_ROUNDS; ++i) {
        solve_in_place(x, matrix, uplo);
        keep_directions(x, root_of_norm);
        solve_in_place(x, conjugated(transposed(matrix)), uplo);
        const size_t heaviest = index_of_largest(x);
        const double bound = magnitude(x, heaviest) * root_of_norm;
        if (bound <= estimate) break;
        estimate = bound;
        if (estimate * safe_margin * epsilon_of(matrix.type) < 1) break;
        memset(x.values, 0, x.length * x.parts * sizeof *x.values);
        x.values[heaviest * x.parts] = root_of_norm;
    }
    return (condition){.is_known = 1, .reciprocal = 1 / estimate};
}
