/* The numbers by which MATLAB's objects refer to things that the gateway keeps between calls.
 *
 * A handle is two uint64 values: a place in a table, and a random token that the place must hold.
 * So one that is stale, made up or from another process finds nothing, and is never followed.
 */
#ifndef BLASGPU_MEX_HANDLES_H
#define BLASGPU_MEX_HANDLES_H

#include "runtime/call.h"

/* It also tells the kinds of things apart. */
typedef void (*destructor)(void *thing);

/* Takes over `thing`, even if it fails. */
PRIVATE handle create_handle(const mex_call *call, void *thing, destructor destroy);

/* Gives NULL unless it is a live handle of that kind. */
PRIVATE void *find_handle(handle given, destructor destroy);

/* A handle as an array of the host's, and back. Any other array, or NULL, gives a dead handle. */
PRIVATE mxArray *pack_handle(handle given);
PRIVATE handle unpack_handle(const mxArray *packed);

/* Handles count from 0, in the order of their creation. */
PRIVATE uint64_t next_handle_number(void);
PRIVATE void release_handles_from(uint64_t number);

#endif
