/* Times another gateway from entry to exit, for `pyblasgpu bench`. That one's mexFunction must be
 * renamed timed_function. A call with no arguments returns the last call's seconds.
 */
#define _POSIX_C_SOURCE 200809L

#if defined(IS_NATIVE_OCTAVE)
#include "runtime/host_api.h"
#else
#include "mex.h"
#endif

#include <time.h>

/* Hidden, because Octave loads several of these gateways into one scope. */
__attribute__((visibility("hidden"))) void timed_function(int nlhs, mxArray *plhs[], int nrhs,
                                                          const mxArray *prhs[]);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    static double seconds;
    if (nrhs == 0) {
        plhs[0] = mxCreateDoubleScalar(seconds);
        return;
    }
    const double begin = now();
    timed_function(nlhs, plhs, nrhs, prhs);
    seconds = now() - begin;
}
