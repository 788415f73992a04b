/* The core, which is opened at the first call that needs it. Most processes never do. */
#ifndef COMPAT_CORE_H
#define COMPAT_CORE_H

#include <stdbool.h>

#include "blasgpu.h"

/* A function of the core that returns a status. Without the core, it is one that fails. */
#define CORE(name)                                                                                 \
    __extension__({                                                                                \
        static void *_Atomic known;                                                                \
        (__typeof__(&name))(known ? known : core_function(#name, &known));                         \
    })

/* Sets `known` if there is such a function. */
void *core_function(const char *name, void *_Atomic *known);
bool core_is_missing(void);

bool core_setting_is(blasgpu_context *context, const char *name, const char *value);
/* As blasgpu_take_warning. */
const char *core_warning(void);

/* About this thread's last failure, as in blasgpu.h. */
const char *core_error(void);
int core_error_argument(void);
bool core_error_changed_output(void);

#endif
