/* The one entry point: gateway(name, arguments...), where name is the public function that forwards
 * to it. One MEX file serves them all, so that they share one context.
 *
 * A BLAS routine or an element-by-element operator needs only its row in a table of
 * cuda_src/routines. To add another function, write its command, give it a row in its file's table,
 * and put a file with its help text in ../functions. A row with a plain name, such as "sum", needs
 * no file: it becomes a method of device arrays.
 */
#include "gateway.h"

#include "array/capture.h"
#include "runtime/handles.h"
#include "runtime/host_route.h"
#include "runtime/objects.h"
#include "solvers/placement.h"

#include <string.h>

/* The build lists every table that it finds in the sources. */
#define TABLE(name) PRIVATE extern const command name[];
#include "command_tables.h"
#undef TABLE

#define TABLE(name) name,
static const command *const tables[] = {
#include "command_tables.h"
};
enum { TABLE_COUNT = sizeof tables / sizeof *tables };

/* It serves every call, so that settings and GPU workspace last between them. */
static blasgpu_context *context;

/* Safe to run twice, and a later call starts afresh. It leaves the device itself alone, because
 * gpuArray or another gateway may be using it. */
static void destroy_context(void) {
    abandon_capture();
    release_temporaries();
    release_handles_from(0);
    destroy_cpu_context();
    blasgpu_context_destroy(context);
    context = NULL;
}

/* Fails if a BLASGPU_* variable is bad, and tries again next time. */
static blasgpu_context *shared_context(const mex_call *call) {
    if (context == NULL) {
        blasgpu_context *created = NULL;
        check_status(call, blasgpu_context_create(&created));
        context = created;
        mexAtExit(destroy_context);
        /* Many scripts begin with `clear all`, which would otherwise unload the gateway. */
        mexLock();
    }
    return context;
}

const command *find_command(const char *name) {
    for (size_t i = 0; i < TABLE_COUNT; ++i)
        for (const command *row = tables[i]; row->name != NULL; ++row)
            if (row->name[0] == name[0] && strcmp(row->name, name) == 0) return row;
    return NULL;
}

const char *command_name(size_t number) {
    for (size_t i = 0; i < TABLE_COUNT; ++i)
        for (const command *row = tables[i]; row->name != NULL; ++row)
            if (number-- == 0) return row->name;
    return NULL;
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

void serve(const command *chosen, int output_count, mxArray **outputs, int input_count,
           const mxArray *const *inputs, int may_overwrite) {
    release_temporaries(); /* of a call that Ctrl+C or the host's own error has ended */
    mex_call call = {.name = chosen->name,
                     .input_count = input_count,
                     .inputs = inputs,
                     .output_count = output_count,
                     .outputs = outputs,
                     .place = BLASGPU_DEFAULT_PLACE,
                     .may_overwrite = may_overwrite};
#if defined(IS_NATIVE_OCTAVE)
    call.as_range = as_native_range;
#endif
    call.context = call.solver_context = shared_context(&call);
    expand_inputs(&call);
    find_device_arrays(&call);
    note_capture(&call);
    const uint64_t first_handle = next_handle_number();
    run_command(chosen, &call);
    release_temporaries();
    pass_on_warning(&call, ID_TUNING_IGNORED, blasgpu_take_tuning_warning(), first_handle);
    pass_on_warning(&call, ID_GPU_UNUSABLE, blasgpu_take_warning(), first_handle);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    /* gateway(handle) is an owner's destructor, which may run in the middle of another call. */
    if (nrhs == 1 && nlhs == 0 && mxIsUint64(prhs[0])) {
        release_handle(unpack_handle(prhs[0]));
        return;
    }
    const mex_call gateway = {.name = "blasgpu"};
    char name[64];
    if (nrhs < 1 || !mxIsChar(prhs[0]) || mxGetString(prhs[0], name, sizeof name) != 0)
        fail(&gateway, ID_INTERNAL, "the gateway is not meant to be called directly");
    const command *chosen = find_command(name);
    if (chosen == NULL)
        fail(&gateway, ID_INTERNAL, "the loaded gateway has no '%s'; rebuild it, then restart",
             name);
    serve(chosen, nlhs, plhs, nrhs - 1, prhs + 1, 0);
}
