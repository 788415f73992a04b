/* What an offer of a LAPACK call needs beyond that of a product: its pivots and its info, which are
 * as wide as the program's integers. What the core rejects goes to the program's own LAPACK. */
#ifndef COMPAT_LAPACK_H
#define COMPAT_LAPACK_H

#include "compat/offer.h"

typedef struct {
    void *ipiv; /* the program's */
    int64_t count;
    bool is_output;
} Pivots;

typedef struct {
    Offer offer;
    Pivots given;
    int64_t *ipiv, info; /* for the core */
} LapackCall;

/* Like begin_offer. */
bool begin_lapack_call(LapackCall *call, const Route *route, double work, Pivots given);
/* Hands on the results. Returns NULL, or else the function that must get the call. */
void *end_lapack_call(LapackCall *call, void *info);

static inline int64_t lesser(int64_t first, int64_t second) {
    return first < second ? first : second;
}

#endif
