/* D = empty_result(C) returns unwritten doubles in C's shape: the least that a gateway can cost. */
#include "mex.h"

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    if (nrhs != 1 || nlhs > 1) mexErrMsgTxt("call it as D = empty_result(C)");
    plhs[0] = mxCreateUninitNumericMatrix(mxGetM(prhs[0]), mxGetN(prhs[0]), mxDOUBLE_CLASS, mxREAL);
}
