#define _DEFAULT_SOURCE
#include "operand.h"

#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Repeated, these bytes make NaN and a small positive number, as floats and as doubles. */
enum { NAN_BYTE = 0xff, GUARD_BYTE = 0x3c };

static size_t cell_size(const operand *x) {
    static const size_t by_type[] = {4, 4, 8, 2, 1, 1, 2, 2, 4, 4, 8, 8};
    return by_type[x->storage.type];
}

static size_t byte_offset(const operand *x, int64_t i, int64_t j) {
    int64_t cell = x->storage.before + (x->by_rows ? i * x->ld + j : j * x->ld + i);
    return (size_t)cell * cell_size(x);
}

static uint16_t half_bits(double value) {
    int exponent = 0;
    const double fraction = frexp(fabs(value), &exponent);
    if (value == 0) return 0;
    return (uint16_t)((value < 0) << 15 | (exponent + 14) << 10 | ((int)(fraction * 2048) - 1024));
}

static void store(const operand *x, void *cell, double value) {
    const blasgpu_type type = x->storage.type;
    if (type == BLASGPU_TYPE_F64) {
        *(double *)cell = value;
    } else if (type <= BLASGPU_TYPE_F32) {
        *(float *)cell = (float)value;
    } else {
        const int64_t bits = type == BLASGPU_TYPE_F16 ? half_bits(value) : (int64_t)value;
        memcpy(cell, &bits, cell_size(x)); /* every host of CUDA is little-endian */
    }
}

/* Only outputs are read back, and they are floats or doubles. */
static double load(const operand *x, const void *cell) {
    return x->storage.type == BLASGPU_TYPE_F64 ? *(const double *)cell : *(const float *)cell;
}

static unsigned char *host_bytes(size_t bytes) {
    unsigned char *memory = malloc(bytes);
    if (!CHECK(memory != NULL)) exit(finish());
    return memory;
}

static void *allocate(place where, size_t bytes) {
    void *memory = NULL;
    if (where == DEVICE)
        CHECK_OK(blasgpu_malloc(NULL, &memory, bytes));
    else if (where == PINNED)
        CHECK_OK(blasgpu_malloc_pinned(NULL, &memory, bytes));
    else
        memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!CHECK(memory != NULL && memory != MAP_FAILED)) exit(finish());
    return memory;
}

static void *place_copy(place where, const void *source, size_t bytes) {
    void *memory = allocate(where, bytes);
    if (where == DEVICE) {
        CHECK_OK(blasgpu_copy(NULL, memory, source, bytes));
        CHECK_OK(blasgpu_synchronize(NULL));
    } else {
        memcpy(memory, source, bytes);
    }
    if (where == READ_ONLY_HOST) CHECK(mprotect(memory, bytes, PROT_READ) == 0);
    return memory;
}

operand make_operand(matrix values, bool by_rows, storage how, role use) {
    operand x = {.rows = values.rows, .cols = values.cols, .by_rows = by_rows, .storage = how};
    int64_t lines = by_rows ? x.rows : x.cols, length = by_rows ? x.cols : x.rows;
    x.ld = (length ? length : 1) + how.padding;
    int64_t span = lines && length ? (lines - 1) * x.ld + length : 1;
    x.bytes = (size_t)(how.before + span + how.after) * cell_size(&x);

    x.original = memset(host_bytes(x.bytes), use == INPUT ? NAN_BYTE : GUARD_BYTE, x.bytes);
    for (int64_t i = 0; i < x.rows; i++)
        for (int64_t j = 0; j < x.cols; j++)
            store(&x, x.original + byte_offset(&x, i, j), AT(values, i, j));
    x.allocation = place_copy(how.place, x.original, x.bytes);
    x.data = cell_address(&x, 0, 0);
    return x;
}

operand scalar_operand(double value, storage how) {
    return make_operand((matrix){1, 1, &value}, true, how, INPUT);
}

void *cell_address(const operand *x, int64_t row, int64_t col) {
    return x->allocation + byte_offset(x, row, col);
}

void free_operand(operand x) {
    if (x.storage.place == DEVICE || x.storage.place == PINNED)
        CHECK_OK(blasgpu_free(NULL, x.allocation));
    else
        munmap(x.allocation, x.bytes);
    free(x.original);
}

/* Host memory is read at once, with no call that might wait: its result is due on return. */
static unsigned char *snapshot(blasgpu_context *ctx, const operand *x) {
    unsigned char *image = host_bytes(x->bytes);
    if (x->storage.place == DEVICE)
        CHECK_OK(blasgpu_copy(ctx, image, x->allocation, x->bytes));
    else
        memcpy(image, x->allocation, x->bytes);
    return image;
}

matrix read_operand(blasgpu_context *ctx, const operand *x) {
    unsigned char *image = snapshot(ctx, x);
    matrix values = constant_matrix(x->rows, x->cols, 0);
    /* Each element is put back as it was, so that any difference left is in the filler. */
    for (int64_t i = 0; i < x->rows; i++)
        for (int64_t j = 0; j < x->cols; j++) {
            size_t at = byte_offset(x, i, j);
            AT(values, i, j) = load(x, image + at);
            memcpy(image + at, x->original + at, cell_size(x));
        }
    if (memcmp(image, x->original, x->bytes) != 0) FAIL("a cell outside the matrix was written");
    free(image);
    return values;
}

bool is_unchanged(blasgpu_context *ctx, const operand *x) {
    unsigned char *image = snapshot(ctx, x);
    bool same = memcmp(image, x->original, x->bytes) == 0;
    free(image);
    return same;
}
