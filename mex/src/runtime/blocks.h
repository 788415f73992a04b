/* Memory from the core's pool, which lasts for as long as anything refers to it. */
#ifndef BLASGPU_MEX_BLOCKS_H
#define BLASGPU_MEX_BLOCKS_H

#include "runtime/numbers.h"

typedef enum structure {
    STRUCTURE_UNKNOWN,
    STRUCTURE_GENERAL,
    STRUCTURE_UPPER,
    STRUCTURE_LOWER
} structure;

/* Of a triangular matrix. All zero means that it has not been looked at. */
typedef struct condition {
    int is_known;
    double reciprocal; /* as from rcond, or 0 where Inf or NaN came up */
} condition;

/* What has been found out about the elements of a block, which spares a later wait. All zero means
 * that nothing is known. */
typedef struct facts {
    structure structure;     /* of the square matrix that it holds, read column by column */
    condition conditions[2]; /* of that matrix, in double and in single precision */
    int has_no_negatives;    /* it is real, and no element is below 0. There may be NaN or -0 */
    size_t index_bound;      /* each element is a whole number from 1 to this */
    int is_counted;
    size_t nonzeros;
} facts;

typedef struct block {
    blasgpu_context *context;
    void *memory;
    int place; /* a GPU's index, or BLASGPU_HOST */
    size_t references;
    struct block *next_temporary;
    facts known;
} block;

/* Gives a block with no memory yet, or NULL. It is a temporary: it goes when the call ends, in
 * whatever way, unless something else has taken a reference. */
PRIVATE block *create_block(blasgpu_context *context);
PRIVATE void release_block(block *held);
PRIVATE void release_temporaries(void);

/* For a step whose own temporaries should not last for the rest of the call. */
PRIVATE const block *newest_temporary(void);
PRIVATE void release_temporaries_after(const block *kept);

#endif
