/* Offers a call of level 3 or LAPACK to the core, and says whether another library must run it. */
#ifndef COMPAT_OFFER_H
#define COMPAT_OFFER_H

#include <fenv.h>

#include "compat/attempt.h"
#include "compat/routes.h"

typedef struct {
    const Route *route;
    Attempt attempt; /* in the end, its `other` is NULL or must get the call */
    void *own;       /* the program's function, if the core may leave the call to it */
    bool is_large;
    fenv_t floating_point;
} Offer;

/* Returns false if the core is not to be asked. `work` counts multiply-adds of floats. */
bool begin_offer(Offer *offer, const Route *route, const Signature *signature, double work);
/* Like must_try_again. */
bool must_offer_again(Offer *offer, blasgpu_status status, bool needs_output);

/* Writes a line like the core's. `sizes` is a format, such as "m=%ld n=%ld". */
__attribute__((format(printf, 3, 4))) void log_forwarding(const Route *route, const void *target,
                                                          const char *sizes, ...);

#endif
