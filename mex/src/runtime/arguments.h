/* Reading and checking arguments. Each reader fails with the argument's name. */
#ifndef BLASGPU_MEX_ARGUMENTS_H
#define BLASGPU_MEX_ARGUMENTS_H

#include "runtime/views.h"

/* Checks for one full, numeric or logical element. `wanted` describes it in a message. */
PRIVATE void require_number(argument arg, const char *wanted);

/* A real or complex scalar of any numeric class, or a logical one. It waits for one on the device.
 */
PRIVATE scalar read_scalar(argument arg);
PRIVATE int64_t read_integer(argument arg);

/* What a function of the host gives for a host argument, in its place. */
PRIVATE argument asked_about(argument arg, const char *function);

/* A row of characters. The host frees it. */
PRIVATE char *read_text(argument arg);

/* These two check that the array is full, and numeric or logical. They touch no element. */
PRIVATE shape read_matrix(argument arg);
PRIVATE shape read_pages(argument arg);

PRIVATE size_t read_order(argument square);

/* Fails unless that shape of the argument is a row, a column or 0 x 0. */
PRIVATE size_t vector_length(argument arg, shape given);

PRIVATE void require_real(argument arg);

/* The rest answer alike for host arrays and for a blasgpu.array. */

/* An argument that was left out counts as a real double. */
PRIVATE int is_single(argument arg);
PRIVATE int is_complex(argument arg);
PRIVATE int is_integer(argument arg);
PRIVATE int is_logical(argument arg);
PRIVATE element_type own_type(argument arg);
/* The same, but that integers and logicals count as doubles. */
PRIVATE element_type argument_type(argument arg);

PRIVATE size_t element_count(argument arg);
PRIVATE int is_scalar(argument arg);
/* Whether it is a scalar that read_scalar does not wait for. */
PRIVATE int is_host_scalar(argument arg);
/* Fails for more dimensions than a blasgpu.array can have. */
PRIVATE dimensions argument_dimensions(argument arg);
PRIVATE size_t rank_of(argument arg);
PRIVATE const mwSize *extents_of(argument arg);
/* Counts dimensions from 0, and gives 1 beyond the last. */
PRIVATE size_t extent_of(argument arg, size_t dimension);
/* "2 x 3", for a message. */
PRIVATE const char *size_of(argument arg);

#endif
