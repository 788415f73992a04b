// The functions of CUDA's driver that the runtime lacks or slows, or that must not start CUDA.
#pragma once

#include <cuda.h>

namespace blasgpu::cuda {

constexpr const char *kDriverLibrary = "libcuda.so.1";

struct Driver {
    decltype(&cuPointerGetAttributes) get_pointer_attributes;
    decltype(&cuCtxGetCurrent) get_current_context;
    decltype(&cuCtxSetCurrent) set_current_context;
    decltype(&cuCtxGetId) get_context_id;
    decltype(&cuCtxGetDevice) get_current_device;
    decltype(&cuDevicePrimaryCtxGetState) get_primary_state;
    decltype(&cuDevicePrimaryCtxRetain) retain_primary;
    decltype(&cuDevicePrimaryCtxRelease) release_primary;
    decltype(&cuStreamGetCtx) get_stream_context;
    decltype(&cuStreamSynchronize) synchronize_stream;
    decltype(&cuLaunchKernelEx) launch;
};

// NULL until someone has loaded the driver, and for one that is too old to have all of these.
const Driver *loaded_driver();

} // namespace blasgpu::cuda
