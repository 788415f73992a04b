// Which GPU serves under `auto`. The driver may list one that cannot run: it may have no code for
// it, or another process may hold it. That shows only once the GPU is started.
#pragma once

namespace blasgpu::cuda {

// `wanted`, or if that is negative the thread's current GPU or else any other, but none that is
// known to be unusable. Without one, it gives kHost.
int candidate_device(int wanted);
// Why that has given kHost.
const char *why_no_candidate(int wanted);
// Starts a candidate, unless that has been done. If it returns false, the GPU is a candidate no
// more.
bool is_usable(int device);

} // namespace blasgpu::cuda
