/* The results of a classdef's comparisons. */
#include "runtime/transfer.h"

/* Hosts take no object for a condition, so the elements come back. A captured function cannot wait
 * for them, and can use them only as a mask. */
static void command_as_condition(const mex_call *call) {
    const argument answer = argument_at(call, 1, "the answer");
    if (answer.device == NULL)
        call->outputs[0] = mxDuplicateArray(answer.value);
    else if (call->is_captured)
        return_array(call, *answer.device);
    else
        call->outputs[0] = on_host(call, *answer.device);
}

PRIVATE const command condition_commands[] = {
    {"as a condition", command_as_condition, 1, 1, 1, "answer"},
    {.name = NULL},
};
