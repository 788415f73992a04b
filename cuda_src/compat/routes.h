/* Where a call goes: that depends on its name and on the library that it comes from. */
#ifndef COMPAT_ROUTES_H
#define COMPAT_ROUTES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    AUXILIARY, /* the program's own, on every back end */
    SIMPLE,    /* the program's own, unless a back end is named */
    PRODUCT,   /* chosen call by call */
    LAPACK,    /* likewise, but the program must have its own */
    CUBLAS     /* likewise, by cublas/preloaded */
} Role;

/* The ways in which builds of OpenBLAS decorate their names, as in routines/compat_choices.py. */
typedef enum { PLAIN, WIDE, SCIPY, SCIPY_WIDE } Decoration;

/* It never changes and is never freed, so threads share it with no lock. */
typedef struct Route {
    /* trampoline.inc knows the places of these five. */
    uintptr_t first, length; /* the addresses of the callers that it is for */
    void *target;            /* the program's own function, or else ours if there is one */
    const struct Route *next;
    uint32_t small; /* a call whose sizes are all below this power of two goes straight on */

    bool has_wide_integers;
    struct Symbol *symbol;
    const struct Route *older; /* of any symbol */
} Route;

typedef struct Symbol {
    _Atomic(const Route *) routes; /* first, for trampoline.inc */
    const char *name;
    Role role;
    Decoration decoration;
    void *ours;          /* for the first two roles */
    const char *version; /* that the callers ask for, or NULL */
} Symbol;

/* The name must also be in routines/compat_trampolines.py. */
#define SERVED_BY(name, role, function)                                                            \
    Symbol name##_symbol = {NULL, #name, role, PLAIN, function, NULL}

const Route *route_of(Symbol *symbol, const void *caller);

/* Integers are as wide as the program's BLAS has them. One by value fills a register anyway. */
static inline int64_t integer(const Route *route, int64_t passed) {
    return route->has_wide_integers ? passed : (int32_t)passed;
}

static inline int64_t integer_at(const Route *route, const void *address) {
    return route->has_wide_integers ? *(const int64_t *)address : *(const int32_t *)address;
}

static inline void store_integer(const Route *route, void *address, int64_t value) {
    if (route->has_wide_integers)
        *(int64_t *)address = value;
    else
        *(int32_t *)address = (int32_t)value;
}

#endif
