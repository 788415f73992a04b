// OpenBLAS stops its threads before a fork and at exit, and hangs or crashes if another thread is
// in a call then. So a fork or an exit first waits for our calls to end, and holds new ones back.
#pragma once

namespace blasgpu::cpu {

// Lives around each call into OpenBLAS.
class OpenBlasCall {
public:
    OpenBlasCall();
    ~OpenBlasCall();
    OpenBlasCall(const OpenBlasCall &) = delete;
};

// To be called after each copy of OpenBLAS is loaded, so that our handlers run ahead of its own.
void guard_forks_and_exit(bool was_loaded_by_host);

} // namespace blasgpu::cpu
