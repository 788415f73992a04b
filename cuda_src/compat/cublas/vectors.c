/* The routines of levels 1 and 2 that cuBLAS has beyond the core's, or in another form. */
#include "composed.h"
#include "numbers.h"

#include <math.h>
#include <stdlib.h>

/* Frees a temporary, and keeps the earlier failure if there was one. */
static blasgpu_status after_freeing(cublasHandle_t handle, void *memory, blasgpu_status status) {
    const blasgpu_status freed = blasgpu_free_async(handle->ctx, memory);
    return status ? status : freed;
}

/* In the same memory as `beside`. */
static blasgpu_status allocate(cublasHandle_t handle, void **memory, size_t bytes,
                               const void *beside) {
    int place;
    RETURN_IF_FAILED(blasgpu_pointer_device(beside, &place));
    return blasgpu_malloc_async(handle->ctx, memory, bytes, place);
}

static blasgpu_status store_from_1(cublasHandle_t handle, int64_t *from_0, void *index,
                                   blasgpu_type type) {
    int64_t one = 1;
    const blasgpu_view terms[] = {{from_0, BLASGPU_TYPE_I64, 0, 0, NULL, NULL},
                                  {&one, BLASGPU_TYPE_I64, 0, 0, NULL, NULL}};
    const blasgpu_view *inputs[] = {&terms[0], &terms[1]}, out = {index, type, 0, 0, NULL, NULL};
    if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
        return blasgpu_map(handle->ctx, BLASGPU_ADD, 2, inputs, &out);
    if (type == BLASGPU_TYPE_I32)
        *(int *)index = (int)(*from_0 + 1);
    else
        *(int64_t *)index = *from_0 + 1;
    return BLASGPU_SUCCESS;
}

static blasgpu_status find_largest(blasgpu_context *ctx, blasgpu_type type, int64_t n,
                                   const void *x, int64_t incx, int64_t *found) {
    if (is_complex(type))
        return (is_double(type) ? blasgpu_izamax : blasgpu_icamax)(ctx, n, x, incx, found);
    return is_double(type) ? blasgpu_idamax(ctx, n, x, incx, found)
                           : blasgpu_isamax(ctx, n, x, incx, found);
}

blasgpu_status amax(cublasHandle_t handle, blasgpu_type type, int64_t n, const void *x,
                    int64_t incx, void *index, blasgpu_type index_type) {
    int64_t on_host = -1;
    RETURN_IF_FAILED(require_pointer(index, "result"));
    if (n < 1 || incx < 1) return store_from_1(handle, &on_host, index, index_type);
    void *on_device = NULL;
    if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
        RETURN_IF_FAILED(allocate(handle, &on_device, sizeof on_host, index));
    int64_t *found = on_device ? on_device : &on_host;
    blasgpu_status status = find_largest(handle->ctx, type, n, x, incx, found);
    if (!status) status = store_from_1(handle, found, index, index_type);
    return after_freeing(handle, on_device, status);
}

static blasgpu_status copy(blasgpu_context *ctx, blasgpu_type type, int64_t n, const void *x,
                           int64_t incx, void *y, int64_t incy) {
    if (is_complex(type)) return IN_COMPLEX(type, copy)(ctx, n, x, incx, y, incy);
    return is_double(type) ? blasgpu_dcopy(ctx, n, x, incx, y, incy)
                           : blasgpu_scopy(ctx, n, x, incx, y, incy);
}

static int64_t first_smallest(blasgpu_type type, int64_t n, const void *x) {
    int64_t best = 0;
    double least = 0;
    for (int64_t i = 0; i < n; i++) {
        double size = fabs(part_of(type, x, i << is_complex(type)));
        if (is_complex(type)) size += fabs(part_of(type, x, 2 * i + 1));
        if (!is_double(type)) size = (float)size;
        if (i == 0 || size < least) least = size, best = i;
    }
    return best;
}

/* The core has no kernel for it, so the host searches a copy. */
blasgpu_status amin(cublasHandle_t handle, blasgpu_type type, int64_t n, const void *x,
                    int64_t incx, void *index, blasgpu_type index_type) {
    int64_t found = -1;
    RETURN_IF_FAILED(require_pointer(index, "result"));
    if (n > 0 && incx > 0) {
        void *values = calloc((size_t)n, bytes_of(type));
        if (!values)
            return refuse(BLASGPU_ERROR_OUT_OF_MEMORY, "the host has no room for a copy of x");
        const blasgpu_status status = copy(handle->ctx, type, n, x, incx, values, 1);
        if (!status) found = first_smallest(type, n, values);
        free(values);
        RETURN_IF_FAILED(status);
    }
    return store_from_1(handle, &found, index, index_type);
}

/* Copies of x and y with an increment of 1, one after the other. */
typedef struct {
    void *x, *y;
} copies;

static blasgpu_status make_copies(cublasHandle_t handle, blasgpu_type type, int64_t n,
                                  const void *x, int64_t incx, const void *y, int64_t incy,
                                  copies *made) {
    if (n > INT64_MAX / 32)
        return refuse(BLASGPU_ERROR_INVALID_ARGUMENT, "n is too large to address");
    RETURN_IF_FAILED(require_pointer(y, "y"));
    RETURN_IF_FAILED(allocate(handle, &made->x, 2 * (size_t)n * bytes_of(type), y));
    made->y = (char *)made->x + (size_t)n * bytes_of(type);
    RETURN_IF_FAILED(copy(handle->ctx, type, n, x, incx, made->x, 1));
    return copy(handle->ctx, type, n, y, incy, made->y, 1);
}

blasgpu_status rot(cublasHandle_t handle, blasgpu_type type, int64_t n, void *x, int64_t incx,
                   void *y, int64_t incy, const void *c, const void *s) {
    if (n < 1) return BLASGPU_SUCCESS;
    number cosine = number_of(type, 0, 0), sine;
    RETURN_IF_FAILED(fetch(handle, "c", c, &cosine, part_bytes(type)));
    RETURN_IF_FAILED(fetch(handle, "s", s, &sine, bytes_of(type)));
    const number back = number_of(type, -part_of(type, &sine, 0), part_of(type, &sine, 1));
    copies old = {0};
    blasgpu_status status = make_copies(handle, type, n, x, incx, y, incy, &old);
    if (!status)
        status = IN_COMPLEX(type, axpby)(handle->ctx, n, &sine, old.y, 1, &cosine, x, incx);
    if (!status)
        status = IN_COMPLEX(type, axpby)(handle->ctx, n, &back, old.x, 1, &cosine, y, incy);
    return after_freeing(handle, old.x, status);
}

/* These two run as level 3 on single columns, so that checks all but the increments. */
static blasgpu_status make_columns(cublasHandle_t handle, blasgpu_type type, int64_t n,
                                   const void *x, int64_t incx, const void *y, int64_t incy,
                                   copies *made) {
    if (incx == 0 || incy == 0)
        return refuse(BLASGPU_ERROR_INVALID_ARGUMENT, "%s is 0, but must be positive or negative",
                      incx ? "incy" : "incx");
    RETURN_IF_FAILED(require_at_least(n, 0, "n"));
    return n > 0 ? make_copies(handle, type, n, x, incx, y, incy, made) : BLASGPU_SUCCESS;
}

blasgpu_status symv(cublasHandle_t handle, blasgpu_type type, cublasFillMode_t uplo, int64_t n,
                    const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx,
                    const void *beta, void *y, int64_t incy) {
    const int64_t ld = n > 0 ? n : 1;
    copies column = {0};
    blasgpu_status status = make_columns(handle, type, n, x, incx, y, incy, &column);
    if (!status)
        status = IN_COMPLEX(type, symm)(handle->ctx, BLASGPU_COL_MAJOR, BLASGPU_LEFT, uplo_of(uplo),
                                        n, 1, alpha, a, lda, column.x, ld, beta, column.y, ld);
    if (!status) status = copy(handle->ctx, type, n, column.y, 1, y, incy);
    return after_freeing(handle, column.x, status);
}

blasgpu_status syr2(cublasHandle_t handle, blasgpu_type type, cublasFillMode_t uplo, int64_t n,
                    const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy,
                    void *a, int64_t lda) {
    const int64_t ld = n > 0 ? n : 1;
    const number one = number_of(type, 1, 0);
    copies column = {0};
    blasgpu_status status = make_columns(handle, type, n, x, incx, y, incy, &column);
    if (!status) status = require_at_least(lda, ld, "lda");
    if (!status)
        status =
            IN_COMPLEX(type, syr2k)(handle->ctx, BLASGPU_COL_MAJOR, uplo_of(uplo), BLASGPU_NO_TRANS,
                                    n, 1, alpha, column.x, ld, column.y, ld, &one, a, lda);
    return after_freeing(handle, column.x, status);
}
