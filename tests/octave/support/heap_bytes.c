/* heap_bytes() gives what malloc has handed out, which shows a leak long before the kernel does. */
#include "mex.h"

#include <malloc.h>

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    const struct mallinfo2 heap = mallinfo2();
    plhs[0] = mxCreateDoubleScalar((double)(heap.uordblks + heap.hblkhd));
}
