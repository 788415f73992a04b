/* A matrix laid out in host or device memory, with every cell around it and between its lines
 * set to a known filler. */
#ifndef OPERAND_H
#define OPERAND_H

#include "problem.h"

#include <blasgpu.h>

/* DEVICE and PINNED come from the library, and are plain host memory under the cpu back end. */
typedef enum { HOST, DEVICE, READ_ONLY_HOST, PINNED } place;

/* All zeros is a dense, aligned array of floats in host memory, allocated at its exact size. */
typedef struct {
    place place;
    blasgpu_type type; /* halves and integers must be able to hold the values */
    int padding;       /* the leading dimension, less the length of a line */
    int before;        /* filler cells before the first element, which also set its alignment */
    int after;         /* filler cells after the last element */
} storage;

/* Inputs are surrounded by NaN, which spoils any result that reads it. Outputs are surrounded by
 * a small number, since arithmetic on NaN could write the same bits back. */
typedef enum { INPUT, OUTPUT } role;

typedef struct {
    void *data; /* the first element */
    int64_t ld;

    int64_t rows, cols;
    bool by_rows;
    storage storage;
    size_t bytes;
    unsigned char *allocation;
    unsigned char *original; /* a host copy of the allocation as it was made */
} operand;

/* `by_rows` makes each row of `x` contiguous, and otherwise each column is. */
operand make_operand(matrix x, bool by_rows, storage how, role use);
operand scalar_operand(double value, storage how);
void free_operand(operand x);
void *cell_address(const operand *x, int64_t row, int64_t col);

/* The present values, read on ctx's stream. Checks that no filler cell has changed. */
matrix read_operand(blasgpu_context *ctx, const operand *x);
bool is_unchanged(blasgpu_context *ctx, const operand *x);

#endif
