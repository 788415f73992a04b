/* Each thread's contexts. The default one's settings and records belong to the program. */
#ifndef COMPAT_CONTEXTS_H
#define COMPAT_CONTEXTS_H

#include "blasgpu.h"

typedef enum { GPU_ONLY, CPU_ONLY, SIDES } Side;

/* It is made at the first need, and ends with the thread. */
blasgpu_status context_for(Side side, blasgpu_context **context);

#endif
