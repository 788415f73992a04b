#include "solvers/placement.h"

#include <stdlib.h>
#include <string.h>

/* About an LU of order 400. Below it, the transfers and waits cost more than the GPU saves. */
static const double least_for_gpu = 2e7;

/* An operand, its factors, the core's workspace, and a result. */
static const double copies_on_gpu = 4;

/* It does the copies, norms and estimates of a problem in host memory. The user's context may name
 * a back end that lacks those, or a GPU that they do not fit. */
static blasgpu_context *cpu_context;

void destroy_cpu_context(void) {
    blasgpu_context_destroy(cpu_context);
    cpu_context = NULL;
}

static const char *setting(const mex_call *call, const char *name) {
    const char *value = NULL;
    check_status(call, blasgpu_get_option(call->context, name, &value));
    return value;
}

/* A small problem must not start CUDA. */
static int belongs_on_gpu(const mex_call *call, double multiply_adds, double bytes) {
    if (multiply_adds < least_for_gpu && strcmp(setting(call, "backend"), "cuda") != 0) return 0;
    blasgpu_info info = {.size = sizeof info};
    check_status(call, blasgpu_get_info(call->context, &info));
    if (strcmp(info.backend, "cuda") != 0) return 0;

    const char *limit = setting(call, "memory_limit");
    if (strcmp(limit, "none") != 0 && bytes > strtod(limit, NULL)) return 0;
    blasgpu_memory_info memory = {.size = sizeof memory};
    if (blasgpu_get_memory_info(call->context, &memory) != BLASGPU_SUCCESS) return 0;
    const double idle = (double)memory.pool_bytes - (double)memory.allocated_bytes;
    return bytes <= (double)memory.free_bytes + (idle > 0 ? idle : 0);
}

mex_call place_call(const mex_call *call, shape size, double columns, double count,
                    element_type type) {
    mex_call placed = *call;
    const double m = (double)size.rows, n = (double)size.columns, longer = m > n ? m : n;
    /* Only square matrices are factored as one batch. */
    const double multiply_adds = m * n * ((m + n - longer) / 3 + columns) * (m == n ? count : 1);
    const double bytes =
        copies_on_gpu * count * (m * n + longer * columns) * (double)element_size(type);
    const int is_on_gpu = call->arrays != NULL ? call->place != BLASGPU_HOST
                                               : belongs_on_gpu(call, multiply_adds, bytes);
    if (is_on_gpu) return placed;
    if (cpu_context == NULL) {
        check_status(call, blasgpu_context_create(&cpu_context));
        check_status(call, blasgpu_set_backend(cpu_context, BLASGPU_BACKEND_CPU));
    }
    placed.context = cpu_context;
    placed.place = BLASGPU_HOST;
    return placed;
}

device_array placed_operand(const mex_call *placed, argument arg) {
    arg.call = placed;
    if (placed->place != BLASGPU_HOST || placed->is_captured || arg.device != NULL ||
        mxGetNumberOfElements(arg.value) <= 1)
        return on_device(arg);
    const elements given = borrow_floats(arg.value);
    return array_over(placed, given.data, rank_of(arg), extents_of(arg), type_of(given));
}

void return_placed(const mex_call *placed, int count, const device_array *results) {
    if (placed->arrays != NULL)
        make_objects(placed, count, results, placed->outputs);
    else
        for (int i = 0; i < count; ++i) placed->outputs[i] = on_host(placed, results[i]);
}
