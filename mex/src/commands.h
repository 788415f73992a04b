/* What the gateway can do. It checks the counts of inputs and outputs before it calls these. */
#ifndef BLASGPU_MEX_COMMANDS_H
#define BLASGPU_MEX_COMMANDS_H

#include "call.h"

typedef struct command {
    const char *name; /* NULL ends a table */
    void (*run)(const mex_call *call);
    int min_inputs;
    int max_inputs;
    int max_outputs;
    const char *parameters;
} command;

/* routine_table.c, which is generated: see routine.h */
PRIVATE extern const command routine_commands[];

/* gemm.c */
PRIVATE void command_sgemm(const mex_call *call);
PRIVATE void command_dgemm(const mex_call *call);
PRIVATE void command_cgemm(const mex_call *call);
PRIVATE void command_zgemm(const mex_call *call);

/* pagemtimes.c */
PRIVATE void command_pagemtimes(const mex_call *call);

/* options.c */
PRIVATE void command_options(const mex_call *call);
PRIVATE mxArray *current_settings(const mex_call *call);

/* status.c */
PRIVATE void command_info(const mex_call *call);
PRIVATE void command_last_kernel(const mex_call *call);
PRIVATE void command_last_fallback(const mex_call *call);
PRIVATE void command_release_workspace(const mex_call *call);

#endif
