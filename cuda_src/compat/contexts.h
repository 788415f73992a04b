/* Each thread's contexts. The default one's settings and records belong to the program. */
#ifndef COMPAT_CONTEXTS_H
#define COMPAT_CONTEXTS_H

#include "blasgpu.h"

typedef enum { GPU_ONLY, CPU_ONLY, SIDES } Side;

/* It is made at the first need, and ends with the thread. */
blasgpu_status context_for(Side side, blasgpu_context **context);

/* One that is a guest (see blasgpu_set_guest), and logs nothing. It belongs to no thread, since to
 * destroy it with its thread would wait for a stream that may be gone, or under capture. */
blasgpu_status borrow_guest_context(blasgpu_context **context);
void return_guest_context(blasgpu_context *context);

#endif
