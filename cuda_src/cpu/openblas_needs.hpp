// What OpenBLAS takes as it is loaded. Asking it would load it, and start its threads.
#pragma once

#include <string>

namespace blasgpu::cpu {

// From OpenBLAS's variables, or INT_MAX.
int openblas_thread_limit();

// Fails with BLASGPU_ERROR_OUT_OF_MEMORY unless there is room for one caller, and for the library
// and its threads if it is not loaded. Short of that, OpenBLAS exits, raises SIGINT or tries for
// ever.
void require_room_for_openblas(const std::string &path);

} // namespace blasgpu::cpu
