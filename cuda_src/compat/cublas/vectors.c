/* The routines of levels 1 and 2 that cuBLAS has beyond the core's, or in another form. */
#include "composed.h"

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

static blasgpu_status find_largest(cublasHandle_t handle, blasgpu_type type, int64_t n,
                                   const void *x, int64_t incx, int64_t *found) {
    blasgpu_context *const ctx = handle->ctx;
    if (is_complex(type))
        return (is_double(type) ? blasgpu_izamax : blasgpu_icamax)(ctx, n, x, incx, found);
    return is_double(type) ? blasgpu_idamax(ctx, n, x, incx, found)
                           : blasgpu_isamax(ctx, n, x, incx, found);
}

/* The core has no kernel for it, so it takes two: |re| + |im| of each element, and their least. */
static blasgpu_status find_smallest(cublasHandle_t handle, blasgpu_type type, int64_t n,
                                    const void *x, int64_t incx, int64_t *found) {
    if (n > INT64_MAX / 16 / incx)
        return refuse(BLASGPU_ERROR_INVALID_ARGUMENT, "x is too large to address");
    RETURN_IF_FAILED(require_pointer(x, "x"));
    const blasgpu_type real = is_double(type) ? BLASGPU_TYPE_F64 : BLASGPU_TYPE_F32;
    const int64_t parts = 1 + is_complex(type), shape[] = {parts, n}, strides[] = {1, parts * incx};
    const blasgpu_view given = {(void *)x, real, 0, 2, shape, strides};
    const blasgpu_view place = {found, BLASGPU_TYPE_I64, 0, 0, NULL, NULL};
    blasgpu_view sizes = {NULL, real, 0, 1, &n, strides};
    const blasgpu_view *const inputs[] = {&given, &sizes};
    RETURN_IF_FAILED(allocate(handle, &sizes.data, (size_t)n * part_bytes(type), x));
    blasgpu_status status = blasgpu_reduce(handle->ctx, BLASGPU_NORM_1, 1, &inputs[0], &sizes);
    if (!status)
        status =
            blasgpu_reduce(handle->ctx, BLASGPU_INDEX_OF_SMALLEST_NUMBER, 1, &inputs[1], &place);
    return after_freeing(handle, sizes.data, status);
}

static blasgpu_status search(__typeof__(find_largest) *find, cublasHandle_t handle,
                             blasgpu_type type, int64_t n, const void *x, int64_t incx, void *index,
                             blasgpu_type index_type) {
    int64_t on_host = -1;
    RETURN_IF_FAILED(require_pointer(index, "result"));
    if (n < 1 || incx < 1) return store_from_1(handle, &on_host, index, index_type);
    void *on_device = NULL;
    if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
        RETURN_IF_FAILED(allocate(handle, &on_device, sizeof on_host, index));
    int64_t *found = on_device ? on_device : &on_host;
    blasgpu_status status = find(handle, type, n, x, incx, found);
    if (!status) status = store_from_1(handle, found, index, index_type);
    return after_freeing(handle, on_device, status);
}

blasgpu_status amax(cublasHandle_t handle, blasgpu_type type, int64_t n, const void *x,
                    int64_t incx, void *index, blasgpu_type index_type) {
    return search(find_largest, handle, type, n, x, incx, index, index_type);
}

blasgpu_status amin(cublasHandle_t handle, blasgpu_type type, int64_t n, const void *x,
                    int64_t incx, void *index, blasgpu_type index_type) {
    return search(find_smallest, handle, type, n, x, incx, index, index_type);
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
    RETURN_IF_FAILED(IN_COMPLEX(type, copy)(handle->ctx, n, x, incx, made->x, 1));
    return IN_COMPLEX(type, copy)(handle->ctx, n, y, incy, made->y, 1);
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
    number held[2];
    RETURN_IF_FAILED(hold(handle, "alpha", &alpha, &held[0], bytes_of(type)));
    RETURN_IF_FAILED(hold(handle, "beta", &beta, &held[1], bytes_of(type)));
    copies column = {0};
    blasgpu_status status = make_columns(handle, type, n, x, incx, y, incy, &column);
    if (!status)
        status = IN_COMPLEX(type, symm)(handle->ctx, BLASGPU_COL_MAJOR, BLASGPU_LEFT, uplo_of(uplo),
                                        n, 1, alpha, a, lda, column.x, ld, beta, column.y, ld);
    if (!status) status = IN_COMPLEX(type, copy)(handle->ctx, n, column.y, 1, y, incy);
    return after_freeing(handle, column.x, status);
}

blasgpu_status syr2(cublasHandle_t handle, blasgpu_type type, cublasFillMode_t uplo, int64_t n,
                    const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy,
                    void *a, int64_t lda) {
    const int64_t ld = n > 0 ? n : 1;
    const number one = number_of(type, 1, 0);
    number held;
    RETURN_IF_FAILED(hold(handle, "alpha", &alpha, &held, bytes_of(type)));
    copies column = {0};
    blasgpu_status status = make_columns(handle, type, n, x, incx, y, incy, &column);
    if (!status) status = require_at_least(lda, ld, "lda");
    if (!status)
        status =
            IN_COMPLEX(type, syr2k)(handle->ctx, BLASGPU_COL_MAJOR, uplo_of(uplo), BLASGPU_NO_TRANS,
                                    n, 1, alpha, column.x, ld, column.y, ld, &one, a, lda);
    return after_freeing(handle, column.x, status);
}
