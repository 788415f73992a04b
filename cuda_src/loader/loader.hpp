// What the loader gives the core, which finds it by name.
#pragma once

namespace blasgpu {

enum ForkMoment { kBeforeFork, kInParent, kInChild };

// In the order that pthread_atfork promises.
extern "C" __attribute__((visibility("default"))) void blasgpu_run_fork_handlers(ForkMoment moment);

} // namespace blasgpu
