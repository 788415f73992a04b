// What OpenBLAS takes as it is loaded. Asking it would load it, and start its threads.
#pragma once

#include <string>

namespace blasgpu::cpu {

// From OpenBLAS's variables, or INT_MAX.
int openblas_thread_limit();

// Fails with BLASGPU_ERROR_OUT_OF_MEMORY unless the library is loaded, or there is room for it,
// its threads and one caller. Short of that, OpenBLAS exits, raises SIGINT or tries for ever.
void require_room_for_openblas(const std::string &path);

} // namespace blasgpu::cpu
