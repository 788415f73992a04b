/* Asks the dynamic loader what the program would have called, had this library not been there. */
#ifndef COMPAT_LIBRARIES_H
#define COMPAT_LIBRARIES_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t first, length; /* its addresses */
    int position;            /* in the order of loading, where the program itself is 0 */
    char path[PATH_MAX];
} Library;

static inline bool holds(const Library *library, const void *address) {
    return (uintptr_t)address - library->first < library->length;
}

/* Code that was made at run time counts as a nameless library of one page, loaded last. */
void find_library(const void *address, Library *library);
/* Whether the program is linked to the library at `address`, directly or not. */
bool came_with_program(const void *address);

/* What `name` would mean in the code at `caller`. NULL if there is no other BLAS, or if the caller
 * chose this library by linking or opening it. */
void *own_blas_function(const char *name, const void *caller);

typedef struct {
    const char *text, *version; /* the version may be NULL */
} Name;

/* The same for LAPACK and cuBLAS, which this library can never stand in for. */
void *own_required_function(Name name, const void *caller);
/* The first `name` that `suits` accepts, in the libraries that were loaded after this one. */
void *any_blas_function(const char *name, bool (*suits)(const void *function, const void *state),
                        const void *state);
/* `name` in the library that holds `function`, or in one that it needs. */
void *function_beside(const void *function, const char *name);

/* How many libraries the process has unloaded so far. */
unsigned long long unloaded_libraries(void);

#endif
