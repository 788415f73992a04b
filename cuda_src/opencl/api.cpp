#include "opencl/api.hpp"

#include "base/error.hpp"
#include "os/libraries.hpp"

namespace blasgpu::opencl {
namespace {

Api load() {
    Api api{};
    std::string reason;
    void *library = os::open_library("libOpenCL.so.1", reason);
    if (!library) {
        api.problem = concat("OpenCL cannot be loaded (", reason,
                             "): install the GPU's OpenCL driver and a loader, such as Debian's "
                             "ocl-icd-libopencl1");
        return api;
    }
    const auto find = [&](auto &function, const char *name) {
        os::bind_symbol(function, library, name);
        if (!function) api.problem = concat("libOpenCL.so.1 lacks ", name, " of OpenCL 1.2");
    };
#define FIND(name) find(api.name, "cl" #name)
    FIND(GetPlatformIDs), FIND(GetPlatformInfo), FIND(GetDeviceIDs), FIND(GetDeviceInfo);
    FIND(CreateContext), FIND(CreateCommandQueue), FIND(CreateBuffer);
    FIND(CreateProgramWithSource), FIND(BuildProgram), FIND(CreateKernel), FIND(SetKernelArg);
    FIND(EnqueueNDRangeKernel), FIND(EnqueueWriteBuffer), FIND(EnqueueReadBuffer);
    FIND(EnqueueWriteBufferRect), FIND(EnqueueReadBufferRect), FIND(Finish);
    FIND(ReleaseCommandQueue), FIND(ReleaseMemObject), FIND(ReleaseKernel), FIND(ReleaseProgram);
#undef FIND
    return api;
}

} // namespace

const Api &api() {
    static const Api *instance = new Api(load());
    return *instance;
}

void check(Status status, const char *activity) {
    constexpr Status no_buffer = -4, no_host_memory = -6;
    if (status == no_buffer || status == no_host_memory)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "OpenCL ran out of memory while ", activity,
             "; a lower memory_limit makes it work in smaller blocks");
    if (status != 0)
        fail(BLASGPU_ERROR_DEVICE, "OpenCL failed while ", activity, ", with status ", status);
}

} // namespace blasgpu::opencl
