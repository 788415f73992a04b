#include "compat/core.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compat/libraries.h"

static const char SONAME[] = "libblasgpu.so.1";

static void *_Atomic core;
static _Thread_local char problem[256];

/* Our own file may have been named by a link, or relative to an earlier working folder. */
static void *open_beside_us(void) {
    Library self;
    find_library(SONAME, &self);
    char folder[PATH_MAX] = "", path[2 * PATH_MAX];
    void *handle = dlopen(self.path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle || dlinfo(handle, RTLD_DI_ORIGIN, folder) != 0) return NULL;
    snprintf(path, sizeof path, "%s/%s", folder, basename(self.path));
    if (!realpath(path, folder)) return NULL;
    *strrchr(folder, '/') = 0;
    snprintf(path, sizeof path, "%s/%s", folder, SONAME);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* Threads that race here get the same handle. Each tries once. */
bool core_is_missing(void) {
    if (core || *problem) return !core;
    /* A program that uses blasgpu itself shares its copy. */
    void *handle = dlopen(SONAME, RTLD_NOW | RTLD_NOLOAD);
    if (!handle) handle = open_beside_us();
    if (!handle) handle = dlopen(SONAME, RTLD_NOW | RTLD_LOCAL);
    if (!handle) snprintf(problem, sizeof problem, "%s", dlerror());
    if (handle) core = handle;
    return !handle;
}

static blasgpu_status fail(void) { return BLASGPU_ERROR_BACKEND_UNAVAILABLE; }

void *core_function(const char *name, void *_Atomic *known) {
    void *function = core_is_missing() ? NULL : dlsym(core, name);
    return function ? (*known = function) : (void *)fail;
}

bool core_setting_is(blasgpu_context *context, const char *name, const char *value) {
    const char *found = "";
    CORE(blasgpu_get_option)(context, name, &found);
    return strcmp(found, value) == 0;
}

const char *core_warning(void) { return core ? CORE(blasgpu_take_warning)() : NULL; }

const char *core_error(void) { return core_is_missing() ? problem : CORE(blasgpu_last_error)(); }

int core_error_argument(void) { return core ? CORE(blasgpu_last_error_argument)() : 0; }

bool core_error_changed_output(void) { return core && CORE(blasgpu_last_error_changed_output)(); }
