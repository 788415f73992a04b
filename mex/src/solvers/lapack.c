#include "solvers/lapack.h"

#include <float.h>

#define TYPED(name, ...) blasgpu_##name(call->solver_context, BLASGPU_COL_MAJOR, __VA_ARGS__)
#define RUN_EITHER(type, real, complex, ...)                                                       \
    check_status(call, BY_TYPE(type, TYPED(s##real, __VA_ARGS__), TYPED(d##real, __VA_ARGS__),     \
                               TYPED(c##complex, __VA_ARGS__), TYPED(z##complex, __VA_ARGS__)))
#define RUN(type, name, ...) RUN_EITHER(type, name, name, __VA_ARGS__)
#define MATRIX(array) (void *)(array).data, (array).column_step

static int64_t rows_of(device_array array) { return (int64_t)array.extents[0]; }

static int64_t columns_of(device_array pages, size_t count) {
    return (int64_t)(shape_of(pages).columns / count);
}

static int64_t stride_of(device_array pages, size_t count) {
    return pages.column_step * columns_of(pages, count);
}

static device_array create_integers(const mex_call *call, size_t length, size_t count) {
    return create_matrix(call, (shape){length, count}, INDEX_TYPE);
}

const int64_t *fetch_integers(const mex_call *call, device_array integers) {
    return fetch(call, integers, INDEX_TYPE);
}

/* Anything but 0 overflows, and Inf times 0 is NaN. */
void spoil_on_failure(const mex_call *call, device_array answer, device_array info) {
    const device_array addend = map_with(call, info, BLASGPU_MULTIPLY, DBL_MAX, REAL_DOUBLE);
    update(call, addend, BLASGPU_MULTIPLY, 2);
    update(call, addend, BLASGPU_MULTIPLY, 0);
    map_arrays(call, BLASGPU_ADD, answer, &addend, answer);
}

device_array lu_factor(const mex_call *call, device_array a, size_t count) {
    const int64_t m = rows_of(a), n = columns_of(a, count);
    const device_array pivots = create_integers(call, least((size_t)m, (size_t)n), count);
    int64_t *info = (void *)create_integers(call, 1, count).data;
    if (count == 1)
        RUN(a.type, getrf, m, n, MATRIX(a), (void *)pivots.data, info);
    else
        RUN(a.type, getrf_strided_batched, m, n, MATRIX(a), stride_of(a, count), MATRIX(pivots),
            (int64_t)count, info);
    return pivots;
}

void lu_solve(const mex_call *call, device_array a, device_array pivots, blasgpu_transpose op,
              device_array b, size_t count) {
    const int64_t n = rows_of(a), columns = columns_of(b, count);
    if (count == 1)
        RUN(a.type, getrs, op, n, columns, MATRIX(a), (void *)pivots.data, MATRIX(b), NULL);
    else
        RUN(a.type, getrs_strided_batched, op, n, columns, MATRIX(a), stride_of(a, count),
            MATRIX(pivots), MATRIX(b), stride_of(b, count), (int64_t)count, NULL);
}

device_array lu_invert(const mex_call *call, device_array a, device_array pivots) {
    const device_array info = create_integers(call, 1, 1);
    RUN(a.type, getri, rows_of(a), MATRIX(a), (void *)pivots.data, (void *)info.data);
    return info;
}

device_array cholesky_factor(const mex_call *call, device_array a, blasgpu_uplo uplo) {
    const device_array info = create_integers(call, 1, 1);
    RUN(a.type, potrf, uplo, rows_of(a), MATRIX(a), (void *)info.data);
    return info;
}

void cholesky_solve(const mex_call *call, device_array lower, device_array b) {
    RUN(b.type, potrs, BLASGPU_LOWER, rows_of(b), columns_of(b, 1), MATRIX(lower), MATRIX(b), NULL);
}

device_array qr_factor(const mex_call *call, device_array a, size_t count) {
    const int64_t m = rows_of(a), n = columns_of(a, count);
    const device_array tau =
        create_matrix(call, (shape){least((size_t)m, (size_t)n), count}, a.type);
    for (size_t i = 0; i < count; ++i)
        RUN(a.type, geqrf, m, n, MATRIX(page_of(a, i, count)), (void *)page_of(tau, i, count).data,
            NULL);
    return tau;
}

void qr_apply(const mex_call *call, device_array a, device_array tau, blasgpu_transpose op,
              device_array b, size_t count) {
    if (op == BLASGPU_CONJ_TRANS && !a.type.is_complex) op = BLASGPU_TRANS;
    for (size_t i = 0; i < count; ++i)
        RUN_EITHER(a.type, ormqr, unmqr, BLASGPU_LEFT, op, rows_of(b), columns_of(b, count),
                   rows_of(tau), MATRIX(page_of(a, i, count)), (void *)page_of(tau, i, count).data,
                   MATRIX(page_of(b, i, count)), NULL);
}

void qr_form(const mex_call *call, device_array q, device_array tau) {
    RUN_EITHER(q.type, orgqr, ungqr, rows_of(q), columns_of(q, 1), rows_of(tau), MATRIX(q),
               (void *)tau.data, NULL);
}

/* BLAS has no flag that only conjugates, so conj(A) \ b is done as conj(A \ conj(b)). */
device_array substitute(const mex_call *call, device_array a, blasgpu_uplo uplo, device_array b) {
    const int is_only_conjugated = is_dense(a) && a.is_conjugated;
    const blasgpu_transpose turned = a.is_conjugated ? BLASGPU_CONJ_TRANS : BLASGPU_TRANS;
    const blasgpu_transpose op = is_dense(a) ? BLASGPU_NO_TRANS : turned;
    const device_array x = copy_as(call, is_only_conjugated ? conjugated(b) : b, a.type);
    const int64_t n = rows_of(x), columns = columns_of(x, 1);
    const core_scalar one = in_precision((scalar){1, 0}, x.type);
#define SOLVE(name, alpha)                                                                         \
    TYPED(name, BLASGPU_LEFT, uplo, op, BLASGPU_NON_UNIT, n, columns, alpha, (void *)a.data, n,    \
          MATRIX(x))
    if (columns == 1)
        RUN(x.type, trsv, uplo, op, BLASGPU_NON_UNIT, n, (void *)a.data, n, (void *)x.data, 1);
    else
        check_status(call, BY_TYPE(x.type, SOLVE(strsm, 1), SOLVE(dtrsm, 1), SOLVE(ctrsm, &one),
                                   SOLVE(ztrsm, &one)));
#undef SOLVE
    return is_only_conjugated ? conjugated(x) : x;
}
