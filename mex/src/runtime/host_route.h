/* Running a command, and handing what it does not serve to the host's own function. */
#ifndef BLASGPU_MEX_HOST_ROUTE_H
#define BLASGPU_MEX_HOST_ROUTE_H

#include "runtime/call.h"

/* Checks the counts first. The call's device arrays and its capture must have been noted. */
PRIVATE void run_command(const command *chosen, mex_call *call);

#endif
