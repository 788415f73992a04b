#include "compat/lapack.h"

#include <stdlib.h>

#include "compat/environment.h"

/* No argument is ours to report. */
static const Signature SIGNATURE = {.name = "", .kinds = ""};

/* NULL if there is no memory, which the core then rejects as it does any illegal argument. */
static int64_t *widened(Pivots given) {
    int64_t *wide = malloc(given.count * sizeof *wide);
    if (!wide || given.is_output) return wide;
    for (int64_t i = 0; i < given.count; i++) wide[i] = ((const int32_t *)given.ipiv)[i];
    return wide;
}

bool begin_lapack_call(LapackCall *call, const Route *route, double work, Pivots given) {
    const bool is_opencl = backend_is_named() && !backend_takes_every_level();
    if (is_opencl || !begin_offer(&call->offer, route, &SIGNATURE, work)) return false;
    call->given = given;
    call->ipiv = given.ipiv && !route->has_wide_integers ? widened(given) : given.ipiv;
    call->info = 0;
    return true;
}

void *end_lapack_call(LapackCall *call, void *info) {
    void *other = call->offer.attempt.other;
    const Pivots given = call->given;
    if (call->ipiv != given.ipiv) {
        if (!other && given.is_output)
            for (int64_t i = 0; i < given.count; i++) ((int32_t *)given.ipiv)[i] = call->ipiv[i];
        free(call->ipiv);
    }
    if (!other) store_integer(call->offer.route, info, call->info);
    return other;
}
