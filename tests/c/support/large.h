/* Products too large for the oracle. They hold small whole numbers, so that the result is exact,
 * and one product with a random vector shows a wrong element. All are dense and column-major. */
#ifndef LARGE_H
#define LARGE_H

#include "problem.h"

#include <blasgpu.h>

typedef struct {
    shape size;
    float *a, *b, *c;
    double *weights, *expected; /* x, and (A B + 2 C) x */
} large_product;

/* With `in_place`, C is A, so n must equal k. */
large_product make_large_product(shape size, bool in_place);
/* Runs C = A B + 2 C, checks the result, and frees the product. */
void check_large_product(blasgpu_context *ctx, large_product p);

#endif
