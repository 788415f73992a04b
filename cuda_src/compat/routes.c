#include "compat/routes.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "blasgpu.h"
#include "compat/bypass.h"
#include "compat/conventions.h"
#include "compat/environment.h"
#include "compat/libraries.h"

/* No GPU repays the transfers of a call whose sizes are all below this. */
enum { SMALL_SIZE = 128 };
enum { STATUS_OF_MISSING_SYMBOL = 127 }; /* the loader's own */

_Static_assert(offsetof(Route, target) == 16 && offsetof(Route, small) == 32, "see trampoline.inc");

static _Atomic(const Route *) newest_route, newest_forgotten;

static void choose_target(Route *route, const void *caller) {
    const Symbol *symbol = route->symbol;
    read_environment(symbol->name);
    const bool is_required = symbol->role == LAPACK || symbol->role == CUBLAS;
    void *own = is_required ? own_required_function((Name){symbol->name, symbol->version}, caller)
                            : own_blas_function(symbol->name, caller);
    if (!own && is_required) {
        fprintf(stderr, "blasgpu: the program calls %s, but has no %s\n", symbol->name,
                symbol->role == LAPACK ? "LAPACK" : "library with that function");
        _exit(STATUS_OF_MISSING_SYMBOL);
    }
    const bool is_named = backend_is_named();
    if (symbol->role == SIMPLE && backend_takes_every_level() && own && has_our_conventions(own))
        own = NULL;
    route->target = own ? own : symbol->ours;

    if (symbol->role != PRODUCT && symbol->role != LAPACK) return;
    route->small = own && !is_named && !calls_are_logged() ? SMALL_SIZE : 0;
    route->has_wide_integers =
        symbol->decoration == PLAIN ? own && has_wide_integers(own) : symbol->decoration != SCIPY;
}

static const Route *add_route(Symbol *symbol, const void *caller) {
    const int programs_errno = errno;
    Library library;
    find_library(caller, &library);
    Route found = {.first = library.first, .length = library.length, .symbol = symbol};
    choose_target(&found, caller);
    if (symbol->ours && found.target != symbol->ours)
        bypass_us(&library, symbol->name, found.target);
    dlerror(); /* what was not found is no error of the program's */

    Route *route = malloc(sizeof *route);
    errno = programs_errno;
    if (!route) {
        static _Thread_local Route for_this_call;
        for_this_call = found;
        return &for_this_call;
    }
    *route = found;
    while (!atomic_compare_exchange_weak(&symbol->routes, &route->next, route)) continue;
    while (!atomic_compare_exchange_weak(&newest_route, &route->older, route)) continue;
    return route;
}

const Route *route_of(Symbol *symbol, const void *caller) {
    for (const Route *route = symbol->routes; route; route = route->next)
        if ((uintptr_t)caller - route->first < route->length) return route;
    return add_route(symbol, caller);
}

static void forget_routes(void) {
    const Route *route = newest_route;
    const Route *forgotten = atomic_exchange(&newest_forgotten, route);
    for (; route && route != forgotten; route = route->older) route->symbol->routes = NULL;
}

/* A route must outlive neither its caller nor its target. Keeping them loaded instead would leave
 * a program that reloads a rebuilt plug-in with the old one. */
BLASGPU_API int dlclose(void *handle) {
    static _Atomic(int (*)(void *)) next_dlclose;
    if (!next_dlclose) next_dlclose = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
    const unsigned long long before = unloaded_libraries();
    const int result = next_dlclose(handle);
    if (unloaded_libraries() != before) forget_routes();
    return result;
}
