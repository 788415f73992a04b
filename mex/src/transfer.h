/* Moving elements between MATLAB's arrays and the device. */
#ifndef BLASGPU_MEX_TRANSFER_H
#define BLASGPU_MEX_TRANSFER_H

#include "marshal.h"

/* The argument's own device array, or a temporary one with its values. A reader of marshal.h must
 * have checked the argument. */
PRIVATE device_array on_device(argument arg);

/* Waits for the array, and writes it column by column. */
PRIVATE void download(const mex_call *call, void *to, device_array array);
PRIVATE mxArray *on_host(const mex_call *call, device_array array);

/* The reverse of download, for a temporary. */
PRIVATE void overwrite(const mex_call *call, device_array dense, const void *from);

#endif
