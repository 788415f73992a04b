// What OpenBLAS cannot bear from a program with many threads, and so what our calls wait for.
//
// - It has buffers for only so many calls at once, and corrupts the heap beyond those.
// - A call spins until it gets the pool's threads, and so takes the cores that those need.
// - It stops its threads before a fork and at exit, and hangs or crashes if another thread is in a
//   call then. So a fork or an exit first waits for our calls to end, and holds new ones back.
#pragma once

#include "os/start.hpp"

namespace blasgpu::cpu {

// How many of a pool's threads a call keeps busy, with the caller's.
struct PoolShare {
    int threads = 1, out_of = 1;
};

// Lives around each call into OpenBLAS.
class OpenBlasCall {
public:
    explicit OpenBlasCall(PoolShare share);
    ~OpenBlasCall();
    OpenBlasCall(const OpenBlasCall &) = delete;
};

// A fork cannot wait for a load, in which OpenBLAS adds its own handler of forks.
using OpenBlasLoad = os::Start<class OpenBlas>;

// To be called after each copy of OpenBLAS is loaded, so that our handlers run ahead of its own.
// Those of a copy that came through loader/ are run by ours.
void guard_calls(int most_at_once, bool was_loaded_by_host, void *loader);

} // namespace blasgpu::cpu
