/* Copies between the host and the GPU, of elements of any size. They have no handle, so they use
 * the thread's default context. */
#include "composed.h"

/* Runs of `bytes`, which start so many bytes apart on each side. */
static blasgpu_status copy_runs(int64_t runs, int64_t bytes, const void *from, int64_t from_pitch,
                                void *to, int64_t to_pitch) {
    if (runs == 1 || (from_pitch == bytes && to_pitch == bytes))
        return blasgpu_copy(NULL, to, from, (size_t)runs * (size_t)bytes);
    /* As integers, which keep every bit, and the widest that fit. */
    const uint64_t bits =
        (uintptr_t)from | (uintptr_t)to | (uint64_t)(bytes | from_pitch | to_pitch);
    const int64_t unit = bits % 8 == 0 ? 8 : bits % 4 == 0 ? 4 : 1;
    const blasgpu_type type = unit == 8   ? BLASGPU_TYPE_I64
                              : unit == 4 ? BLASGPU_TYPE_I32
                                          : BLASGPU_TYPE_I8;
    const int64_t shape[] = {runs, bytes / unit};
    const int64_t from_strides[] = {from_pitch / unit, 1}, to_strides[] = {to_pitch / unit, 1};
    const blasgpu_view source = {(void *)from, type, 0, 2, shape, from_strides}, *inputs = &source;
    const blasgpu_view target = {to, type, 0, 2, shape, to_strides};
    return blasgpu_map(NULL, BLASGPU_COPY, 1, &inputs, &target);
}

static blasgpu_status copy_columns(int64_t rows, int64_t cols, int64_t element_bytes, const void *a,
                                   int64_t lda, void *b, int64_t ldb, cudaStream_t stream) {
    RETURN_IF_FAILED(require_at_least(element_bytes, 1, "element_bytes"));
    if (rows == 0 || cols == 0) return BLASGPU_SUCCESS;
    if ((lda > ldb ? lda : ldb) > INT64_MAX / element_bytes / cols)
        return refuse(BLASGPU_ERROR_INVALID_ARGUMENT, "the array is too large to address");
    void *usual;
    RETURN_IF_FAILED(blasgpu_get_stream(NULL, &usual));
    RETURN_IF_FAILED(blasgpu_set_stream(NULL, stream));
    const blasgpu_status status =
        copy_runs(cols, rows * element_bytes, a, lda * element_bytes, b, ldb * element_bytes);
    const blasgpu_status restored = blasgpu_set_stream(NULL, usual);
    return status ? status : restored;
}

blasgpu_status copy_vector(int64_t n, int64_t element_bytes, const void *x, int64_t incx, void *y,
                           int64_t incy, cudaStream_t stream) {
    RETURN_IF_FAILED(require_at_least(n, 0, "n"));
    RETURN_IF_FAILED(require_at_least(incx, 1, "incx"));
    RETURN_IF_FAILED(require_at_least(incy, 1, "incy"));
    return copy_columns(1, n, element_bytes, x, incx, y, incy, stream);
}

blasgpu_status copy_matrix(int64_t rows, int64_t cols, int64_t element_bytes, const void *a,
                           int64_t lda, void *b, int64_t ldb, cudaStream_t stream) {
    RETURN_IF_FAILED(require_at_least(rows, 0, "rows"));
    RETURN_IF_FAILED(require_at_least(cols, 0, "cols"));
    /* One column never uses its pitch, and old programs pass any. */
    const int64_t least = cols > 1 && rows > 0 ? rows : 1;
    RETURN_IF_FAILED(require_at_least(lda, least, "lda"));
    RETURN_IF_FAILED(require_at_least(ldb, least, "ldb"));
    return copy_columns(rows, cols, element_bytes, a, cols > 1 ? lda : rows, b,
                        cols > 1 ? ldb : rows, stream);
}
