/* The one entry point: gateway(name, arguments...), where name is the public function that forwards
 * to it. One MEX file serves them all, so that they share one context.
 *
 * A BLAS routine needs only its row in cuda_src/routines/table.py. To add another function, write
 * its command, give it a row below, and put a file with its help text in ../functions.
 */
#include "commands.h"
#include "device_array.h"
#include "handles.h"

#include <limits.h>
#include <string.h>

static const char gemm_parameters[] = "transa, transb, alpha, beta, A, B, C";

static const command commands[] = {
    {"sgemm_cu", command_sgemm, 6, 11, 1, gemm_parameters},
    {"dgemm_cu", command_dgemm, 6, 11, 1, gemm_parameters},
    {"cgemm_cu", command_cgemm, 6, 11, 1, gemm_parameters},
    {"zgemm_cu", command_zgemm, 6, 11, 1, gemm_parameters},
    {"pagemtimes_cu", command_pagemtimes, 2, 4, 1, "X, [transpX], Y, [transpY]"},
    {"blasgpu.info", command_info, 0, 0, 1, ""},
    {"blasgpu.options", command_options, 0, INT_MAX, 1, "name, value, ..."},
    {"blasgpu.last_kernel", command_last_kernel, 0, 0, 1, ""},
    {"blasgpu.last_fallback", command_last_fallback, 0, 0, 1, ""},
    {"blasgpu.release_workspace", command_release_workspace, 0, 0, 0, ""},
    {"blasgpu.memory_info", command_memory_info, 0, 0, 1, ""},
    {"blasgpu.synchronize", command_synchronize, 0, 0, 0, ""},
    {"blasgpu.array", command_array, 0, 1, 1, "A"},
    {"blasgpu.array.zeros", command_zeros, 0, INT_MAX, 1, "m, n, [class]"},
    {"blasgpu.capture", command_capture_check_idle, 0, 0, 0, ""},
    {"blasgpu.capture (start)", command_capture_begin, 0, INT_MAX, 1, "..."},
    {"blasgpu.capture (end)", command_capture_end, 0, INT_MAX, 2, "..."},
    {"blasgpu.capture (abandon)", command_capture_abandon, 0, 0, 0, ""},
    {"captured function", command_capture_replay, 1, INT_MAX, 1, "..."},
    /* The methods of blasgpu.array. */
    {"mtimes", command_mtimes, 2, 2, 1, "A, B"},
    {"plus", command_plus, 2, 2, 1, "A, B"},
    {"minus", command_minus, 2, 2, 1, "A, B"},
    {"times", command_times, 2, 2, 1, "A, B"},
    {"rdivide", command_rdivide, 2, 2, 1, "A, B"},
    {"ldivide", command_ldivide, 2, 2, 1, "A, B"},
    {"mrdivide", command_mrdivide, 2, 2, 1, "A, B"},
    {"mldivide", command_mldivide, 2, 2, 1, "A, B"},
    {"max", command_max, 2, 2, 1, "A, B"},
    {"ctranspose", command_ctranspose, 1, 1, 1, "A"},
    {"transpose", command_transpose, 1, 1, 1, "A"},
    {"conj", command_conj, 1, 1, 1, "A"},
    {"uminus", command_uminus, 1, 1, 1, "A"},
    {"sqrt", command_sqrt, 1, 1, 1, "A"},
    {"real", command_real, 1, 1, 1, "A"},
    {"imag", command_imag, 1, 1, 1, "A"},
    {"single", command_single, 1, 1, 1, "A"},
    {"double", command_double, 1, 1, 1, "A"},
    {"gather", command_gather, 1, 1, 1, "A"},
    {"size", command_size, 1, 1, 1, "A"},
    {"isreal", command_isreal, 1, 1, 1, "A"},
    {"underlyingType", command_underlying_type, 1, 1, 1, "A"},
    {"dot", command_dot, 2, 2, 1, "x, y"},
    {"norm", command_norm, 1, 2, 1, "x, [p]"},
    {"triu", command_triu, 1, 2, 1, "A, [k]"},
    {"tril", command_tril, 1, 2, 1, "A, [k]"},
    {"subsref", command_subsref, 1, INT_MAX, 1, "A, i, [j]"},
    {"subsasgn", command_subsasgn, 2, INT_MAX, 1, "A, B, i, [j]"},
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

/* A user can turn the warning into an error. The call's results are then dropped, and a bare handle
 * among them would have no owner. */
static void pass_on_warning(const mex_call *call, const char *id, const char *text,
                            uint64_t first_handle) {
    if (text == NULL) return;
    mxArray *inputs[] = {mxCreateString(id), mxCreateString("%s"), mxCreateString(text)};
    if (mexCallMATLABWithTrap(0, NULL, 3, inputs, "warning") == NULL) return;
    release_handles_from(first_handle);
    fail(call, id, "%s", text);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    /* gateway(handle) is an owner's destructor, which may run in the middle of another call. */
    if (nrhs == 1 && nlhs == 0 && mxIsUint64(prhs[0])) {
        release_handle(prhs[0]);
        return;
    }
    release_temporaries(); /* of a call that Ctrl+C or the host's own error has ended */
    const command *chosen = find_command(nrhs, prhs);
    mex_call call = {.name = chosen->name,
                     .input_count = nrhs - 1,
                     .inputs = prhs + 1,
                     .output_count = nlhs,
                     .outputs = plhs,
                     .place = BLASGPU_DEFAULT_PLACE};
    check_counts(chosen, &call);
    expand_inputs(&call);
    find_device_arrays(&call);
    const uint64_t first_handle = next_handle_number();
    chosen->run(&call);
    release_temporaries();
    pass_on_warning(&call, ID_TUNING_IGNORED, blasgpu_take_tuning_warning(), first_handle);
    pass_on_warning(&call, ID_GPU_UNUSABLE, blasgpu_take_warning(), first_handle);
}
