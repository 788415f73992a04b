/* What the entry point must do while blasgpu.capture runs a function. */
#ifndef BLASGPU_MEX_CAPTURE_H
#define BLASGPU_MEX_CAPTURE_H

#include "runtime/call.h"

/* In a captured function, marks the call, and makes its arrays last as long as the graph. */
PRIVATE void note_capture(mex_call *call);

/* Drops a capture that has not ended, if there is one. */
PRIVATE void abandon_capture(void);

#endif
