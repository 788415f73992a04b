// Failures on demand, in the calling thread.
#pragma once

#include "blasgpu.h"

namespace simulated {

enum class Site {
    kNone,
    kReserve,
    kPool,
    kFreeMemory,
    kPin,
    kCopy,
    kLaunch,
    kKernel, // each of those that cuda/ops queues
    kCombine,
    kMark,
    kNew
};

struct Fault {
    Site site = Site::kNone;
    int after = 0;                                       // this many calls there succeed first
    blasgpu_status status = BLASGPU_ERROR_OUT_OF_MEMORY; // `new` throws std::bad_alloc instead
    bool lasts = false;                                  // later calls there fail too
    bool struck = false;
};
inline thread_local Fault fault;

void pass(Site site);

// The simulation's own allocations are not the library's, and so must not fail.
class Unfailing {
public:
    Unfailing();
    ~Unfailing();
};

// Of `operator new`, in all threads.
long live_allocations();

} // namespace simulated
