#include "compat/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compat/core.h"
#include "compat/ending.h"
#include "compat/failures.h"

static _Atomic bool is_read, is_named, is_opencl, is_logged;

static bool has_any_setting(void) {
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, "BLASGPU_", strlen("BLASGPU_")) == 0) return true;
    return false;
}

/* The core reads the variables, so that they mean here what they mean everywhere. */
static void ask_core(const char *routine) {
    blasgpu_context *context = NULL;
    const blasgpu_status status = CORE(blasgpu_context_create)(&context);
    if (status == BLASGPU_ERROR_INVALID_ARGUMENT) end_program(routine, failure_reason());
    if (status != BLASGPU_SUCCESS) {
        const char *backend = getenv("BLASGPU_BACKEND");
        is_named = backend && *backend && !strcasestr(backend, "auto");
        return;
    }
    is_named = !core_setting_is(context, "backend", "auto");
    is_opencl = core_setting_is(context, "backend", "opencl");
    is_logged = core_setting_is(context, "log", "1");
    CORE(blasgpu_context_destroy)(context);
}

/* Threads that race here find the same. */
void read_environment(const char *routine) {
    if (!is_read && has_any_setting()) ask_core(routine);
    is_read = true;
}

bool backend_is_named(void) { return is_named; }

bool backend_takes_every_level(void) { return is_named && !is_opencl; }

bool calls_are_logged(void) { return is_logged; }

/* AddressSanitizer would refuse to start any program in which a library is preloaded before it. */
BLASGPU_API const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
