/* The one entry point: gateway(name, arguments...), where name is the public function that forwards
 * to it. One MEX file serves them all, so that they share one context.
 *
 * A BLAS routine needs only its row in cuda_src/routines/table.py. To add another function, write
 * its command, give it a row below, and put a file with its help text in ../functions.
 */
#include "commands.h"

#include <limits.h>
#include <string.h>

static const char gemm_parameters[] = "transa, transb, alpha, beta, A, B, C";

static const command commands[] = {
    {"sgemm_cu", command_sgemm, 6, 7, 1, gemm_parameters},
    {"dgemm_cu", command_dgemm, 6, 7, 1, gemm_parameters},
    {"cgemm_cu", command_cgemm, 6, 7, 1, gemm_parameters},
    {"zgemm_cu", command_zgemm, 6, 7, 1, gemm_parameters},
    {"pagemtimes_cu", command_pagemtimes, 2, 4, 1, "X, [transpX], Y, [transpY]"},
    {"blasgpu.info", command_info, 0, 0, 1, ""},
    {"blasgpu.options", command_options, 0, INT_MAX, 1, "name, value, ..."},
    {"blasgpu.last_kernel", command_last_kernel, 0, 0, 1, ""},
    {"blasgpu.last_fallback", command_last_fallback, 0, 0, 1, ""},
    {"blasgpu.release_workspace", command_release_workspace, 0, 0, 0, ""},
    {.name = NULL},
};

static const command *find_in(const command *table, const char *name) {
    for (; table->name != NULL; ++table)
        if (strcmp(table->name, name) == 0) return table;
    return NULL;
}

static const command *find_command(int nrhs, const mxArray *prhs[]) {
    const mex_call gateway = {.name = "blasgpu"};
    char name[64];
    if (nrhs < 1 || !mxIsChar(prhs[0]) || mxGetString(prhs[0], name, sizeof name) != 0)
        fail(&gateway, ID_INTERNAL, "the gateway is not meant to be called directly");
    const command *found = find_in(commands, name);
    if (found == NULL) found = find_in(routine_commands, name);
    if (found != NULL) return found;
    fail(&gateway, ID_INTERNAL, "the loaded gateway has no '%s'; rebuild it, then restart", name);
}

static void check_counts(const command *chosen, const mex_call *call) {
    const int count = call->input_count;
    if (count < chosen->min_inputs || count > chosen->max_inputs)
        fail(call, ID_ARGUMENT_COUNT, "too %s arguments (%d); call it as %s(%s)",
             count < chosen->min_inputs ? "few" : "many", count, chosen->name, chosen->parameters);
    if (call->output_count > chosen->max_outputs)
        fail(call, ID_OUTPUT_COUNT, "too many outputs (%d); it returns %d", call->output_count,
             chosen->max_outputs);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    const command *chosen = find_command(nrhs, prhs);
    const mex_call call = {.name = chosen->name,
                           .input_count = nrhs - 1,
                           .inputs = prhs + 1,
                           .output_count = nlhs,
                           .outputs = plhs};
    check_counts(chosen, &call);
    chosen->run(&call);
}
