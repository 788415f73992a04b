/* What stands for mex.h in Octave's oct-file: the part of the MEX interface that the commands use,
 * with interleaved complex arrays. octave/mx.cpp implements it, and copies no array either way. */
#ifndef BLASGPU_MEX_NATIVE_MX_H
#define BLASGPU_MEX_NATIVE_MX_H

#include <octave/mxtypes.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HAVE_OCTAVE 1
#define MX_HAS_INTERLEAVED_COMPLEX 1

typedef struct mxArray mxArray;

/* Octave exports functions of the same names, which must never get our arrays. */
#pragma GCC visibility push(hidden)

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]);
int mexAtExit(void (*action)(void));
int mexCallMATLAB(int nlhs, mxArray *plhs[], int nrhs, mxArray *prhs[], const char *name);
mxArray *mexCallMATLABWithTrap(int nlhs, mxArray *plhs[], int nrhs, mxArray *prhs[],
                               const char *name);
void mexErrMsgIdAndTxt(const char *id, const char *format, ...);

void *mxMalloc(size_t bytes);
void *mxCalloc(size_t count, size_t size);
void mxFree(void *memory);
void mxDestroyArray(mxArray *array);
mxArray *mxDuplicateArray(const mxArray *array);

mxArray *mxCreateUninitNumericArray(mwSize rank, const mwSize *extents, mxClassID class_id,
                                    mxComplexity complexity);
mxArray *mxCreateNumericMatrix(mwSize rows, mwSize columns, mxClassID class_id,
                               mxComplexity complexity);
mxArray *mxCreateDoubleMatrix(mwSize rows, mwSize columns, mxComplexity complexity);
mxArray *mxCreateLogicalArray(mwSize rank, const mwSize *extents);
mxArray *mxCreateDoubleScalar(double value);
mxArray *mxCreateLogicalScalar(bool value);
mxArray *mxCreateString(const char *text);
mxArray *mxCreateCellMatrix(mwSize rows, mwSize columns);
mxArray *mxCreateStructMatrix(mwSize rows, mwSize columns, int field_count, const char **names);

void mxSetCell(mxArray *cell, mwIndex index, mxArray *value);
void mxSetField(mxArray *fields, mwIndex index, const char *name, mxArray *value);
void mxSetFieldByNumber(mxArray *fields, mwIndex index, int number, mxArray *value);
mxArray *mxGetFieldByNumber(const mxArray *fields, mwIndex index, int number);

mxClassID mxGetClassID(const mxArray *array);
const char *mxGetClassName(const mxArray *array);
bool mxIsComplex(const mxArray *array);
bool mxIsSparse(const mxArray *array);
mwSize mxGetNumberOfDimensions(const mxArray *array);
const mwSize *mxGetDimensions(const mxArray *array);
size_t mxGetNumberOfElements(const mxArray *array);
size_t mxGetElementSize(const mxArray *array);
void *mxGetData(const mxArray *array);
double mxGetScalar(const mxArray *array);
int mxGetString(const mxArray *array, char *text, mwSize capacity);
char *mxArrayToString(const mxArray *array);
bool mxIsClass(const mxArray *array, const char *name);

#pragma GCC visibility pop

#define mxIsChar(array) (mxGetClassID(array) == mxCHAR_CLASS)
#define mxIsLogical(array) (mxGetClassID(array) == mxLOGICAL_CLASS)
#define mxIsDouble(array) (mxGetClassID(array) == mxDOUBLE_CLASS)
#define mxIsSingle(array) (mxGetClassID(array) == mxSINGLE_CLASS)
#define mxIsUint64(array) (mxGetClassID(array) == mxUINT64_CLASS)
#define mxIsNumeric(array) (mxGetClassID(array) >= mxDOUBLE_CLASS)
#define mxIsEmpty(array) (mxGetNumberOfElements(array) == 0)
#define mxIsNaN(number) __builtin_isnan(number)
#define mxGetM(array) ((size_t)mxGetDimensions(array)[0])
#define mxGetChars(array) ((mxChar *)mxGetData(array))

/* The oct-file is never unloaded. */
#define mexLock() ((void)0)

#endif
