/* Checks a routine's arguments against its parameters, and takes its sizes from the arrays. */
#ifndef BLASGPU_MEX_ROUTINE_ARGUMENTS_H
#define BLASGPU_MEX_ROUTINE_ARGUMENTS_H

#include "runtime/flags.h"

enum { MAX_PARAMETERS = 10, MAX_SIZES = 4 };

typedef enum role {
    ROLE_FLAG,
    ROLE_BAND_WIDTH,
    ROLE_SCALAR,
    ROLE_BETA,
    ROLE_VECTOR,
    ROLE_MATRIX,
    ROLE_TRIANGLE, /* a square matrix, of which the core uses the part that uplo names */
    ROLE_BAND,
    ROLE_PACKED,
    ROLE_VALUES, /* a vector of a fixed length */
    ROLE_INDEX
} role;

typedef enum array_use {
    USE_READ,
    USE_READ_OR_PREVIOUS, /* if it is left out, the array before it serves, as that is updated */
    USE_UPDATED,
    USE_SCALED_BY_BETA, /* updated, and optional when beta is 0 */
    USE_WRITTEN         /* always optional */
} array_use;

/* One of the routine's sizes. Which one may depend on a transpose or a side. */
typedef struct extent {
    int usual;
    int other;
    int flag; /* the parameter that decides, if the two differ */
} extent;

/* Inputs come in the order of the call. Outputs that are no inputs follow. */
typedef struct parameter {
    const char *name; /* NULL ends the list */
    role role;
    flag_kind flag_kind;
    element_type type; /* what the core takes */
    int is_by_value;   /* so the host must know it */
    array_use use;
    int output;  /* its place among the results, from 1 */
    extent rows; /* or the length of a vector, or the order of a packed matrix */
    extent columns;
    size_t count; /* of ROLE_VALUES */
} parameter;

typedef struct operand {
    const parameter *parameter;
    argument arg;
    shape shape;
    int is_given; /* an array that is not left out or [], or a scalar on the device */

    /* What the core gets. */
    int64_t integer; /* a flag, a band width, a leading dimension, or room for an index */
    void *data;

    /* What `data` may point into. */
    core_scalar number;
    void *temporary;
    result result;
    device_array device;
} operand;

typedef struct routine_call {
    const mex_call *call;
    operand operands[MAX_PARAMETERS];
    int count;
    int64_t sizes[MAX_SIZES];
    const operand *size_sources[MAX_SIZES]; /* the first array that showed each size */
    size_t band_widths;                     /* their sum */
    int is_lower;
    int beta_is_zero;
    int has_single_array;
    int has_device_scalar; /* that the core will get by pointer */
} routine_call;

/* Checks each argument in turn, and finds the sizes. It touches no element of an array. */
PRIVATE void read_arguments(routine_call *routine, const mex_call *call,
                            const parameter *parameters);

PRIVATE scalar lend_number(operand *number);
/* Whether the core sets all of that output, and reads none of it. */
PRIVATE int is_overwritten(const routine_call *routine, const parameter *output);
PRIVATE element_type result_type_of(const routine_call *routine, const parameter *output);

#endif
