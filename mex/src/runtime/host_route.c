#include "runtime/host_route.h"

#include <string.h>

static void check_counts(const command *chosen, const mex_call *call) {
    const int count = call->input_count;
    const int has_bad_count = count < chosen->min_inputs || count > chosen->max_inputs;
    const int has_extra_outputs = call->output_count > chosen->max_outputs;
    if (chosen->parameters == AS_ON_THE_HOST && (has_bad_count || has_extra_outputs))
        leave_to_host(call);
    if (has_bad_count)
        fail(call, ID_ARGUMENT_COUNT, "too %s arguments (%d); call it as %s(%s)",
             count < chosen->min_inputs ? "few" : "many", count, chosen->name, chosen->parameters);
    if (has_extra_outputs)
        fail(call, ID_OUTPUT_COUNT, "too many outputs (%d); it returns %d", call->output_count,
             chosen->max_outputs);
}

static void make_round_trip(const mex_call *call) {
    release_temporaries();
    const size_t count = (size_t)call->input_count;
    mxArray **inputs = mxMalloc((count + 1) * sizeof *inputs);
    inputs[0] = mxCreateString(call->name);
    memcpy(inputs + 1, call->inputs, count * sizeof *inputs);
    mexCallMATLAB(results_wanted(call), call->outputs, call->input_count + 1, inputs,
                  "blasgpu.internal.round_trip");
}

/* Like a failure, leave_to_host does not return, and so a command may give up at any depth. */
void run_command(const command *chosen, mex_call *call) {
    jmp_buf to_host;
    if (chosen->parameters == AS_ON_THE_HOST && call->arrays != NULL && !call->is_captured) {
        if (setjmp(to_host) != 0) {
            call->to_host = NULL;
            make_round_trip(call);
            return;
        }
        call->to_host = &to_host;
    }
    check_counts(chosen, call);
    chosen->run(call);
    call->to_host = NULL;
}
