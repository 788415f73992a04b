/* C = multiply_gpu(A, B): a MEX gateway on cuBLAS's legacy interface, for real single matrices.
 *
 *   mkoctfile --mex multiply_gpu.c $(pyblasgpu config --cublas --cflags --libs)
 */
#include <cublas.h>
#include <limits.h>
#include <mex.h>

static int is_served(const mxArray *x) {
    return mxIsSingle(x) && !mxIsComplex(x) && mxGetNumberOfDimensions(x) == 2 && !mxIsEmpty(x) &&
           mxGetNumberOfElements(x) <= INT_MAX;
}

static cublasStatus upload(const mxArray *x, void **copy) {
    const int count = (int)mxGetNumberOfElements(x);
    const cublasStatus status = cublasAlloc(count, sizeof(float), copy);
    return status ? status : cublasSetVector(count, sizeof(float), mxGetData(x), 1, *copy, 1);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    if (nlhs > 1 || nrhs != 2 || !is_served(prhs[0]) || !is_served(prhs[1]) ||
        mxGetN(prhs[0]) != mxGetM(prhs[1]) || mxGetM(prhs[0]) * mxGetN(prhs[1]) > INT_MAX)
        mexErrMsgTxt("give two real single matrices that can be multiplied");
    const int m = (int)mxGetM(prhs[0]), k = (int)mxGetN(prhs[0]), n = (int)mxGetN(prhs[1]);
    plhs[0] = mxCreateNumericMatrix(m, n, mxSINGLE_CLASS, mxREAL);

    void *a = NULL, *b = NULL, *c = NULL;
    cublasStatus status = cublasInit();
    if (!status) status = upload(prhs[0], &a);
    if (!status) status = upload(prhs[1], &b);
    if (!status) status = cublasAlloc(m * n, sizeof(float), &c);
    if (!status) {
        cublasSgemm('N', 'N', m, n, k, 1, a, m, b, k, 0, c, m);
        status = cublasGetError();
    }
    if (!status) status = cublasGetMatrix(m, n, sizeof(float), c, m, mxGetData(plhs[0]), m);
    cublasFree(a);
    cublasFree(b);
    cublasFree(c);
    cublasShutdown();
    if (status) mexErrMsgTxt(cublasGetStatusString(status));
}
