#include "cuda/runtime/primary_context.hpp"

#include <atomic>

#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/driver.hpp"

namespace blasgpu::cuda {
namespace {

// Unlike a context's handle, it is never used again, not even after a reset.
using Id = unsigned long long;
constexpr Id kNoContext = ~Id(0);

// A usable GPU implies it.
const Driver &driver() { return *loaded_driver(); }

// It asks the driver nothing about a missing context, since compute-sanitizer counts each failed
// call as the program's error.
Id id_of(CUcontext context) {
    Id id = 0;
    return context && driver().get_context_id(context, &id) == CUDA_SUCCESS ? id : kNoContext;
}

CUcontext current_context() {
    CUcontext context = nullptr;
    driver().get_current_context(&context);
    return context;
}

struct LastSeen {
    std::atomic<Id> id{kNoContext};
};

std::atomic<Id> &id_of_primary(int device) {
    static auto *all = new LastSeen[device_count()]; // outlives threads that run at exit
    return all[device].id;
}

bool is_known_primary(Id id) {
    for (int device = 0; device < device_count(); ++device)
        if (id == id_of_primary(device) && id != kNoContext) return true;
    return false;
}

bool current_is_foreign() {
    const CUcontext current = current_context();
    CUdevice device = 0;
    if (!current || is_known_primary(id_of(current)) ||
        driver().get_current_device(&device) != CUDA_SUCCESS)
        return false;
    unsigned flags = 0;
    int is_active = 0;
    CUcontext primary = nullptr;
    driver().get_primary_state(device, &flags, &is_active);
    // Retaining an inactive one would create it.
    if (!is_active || driver().retain_primary(&primary, device) != CUDA_SUCCESS) return true;
    driver().release_primary(device);
    return primary != current;
}

} // namespace

// Each context has a default stream of its own. A wait on either side of the call makes a foreign
// one's and ours behave as one.
DeviceScope::DeviceScope(int device) {
    previous_ = current_context();
    if (const Id id = id_of(previous_); id != kNoContext && id == id_of_primary(device)) return;
    previous_is_foreign_ = current_is_foreign();
    if (previous_is_foreign_)
        if (const CUresult result = driver().synchronize_stream(nullptr); result != CUDA_SUCCESS)
            fail(BLASGPU_ERROR_DEVICE,
                 "CUDA failed while waiting for the caller's own context: error ", int(result));
    if (const cudaError_t result = cudaSetDevice(device); result != cudaSuccess) {
        driver().set_current_context(previous_);
        check(result, "selecting a GPU");
    }
    id_of_primary(device) = id_of(current_context());
    // To the runtime, having no context is the same as having the first GPU's.
    switched_ = previous_ ? previous_ != current_context() : device != 0;
}

DeviceScope::~DeviceScope() {
    if (!switched_) return;
    if (previous_is_foreign_) driver().synchronize_stream(nullptr);
    driver().set_current_context(previous_);
}

Home Home::current() {
    Home home;
    home.context_ = current_context();
    home.id_ = id_of(home.context_);
    return home;
}

Home Home::of(int device) {
    const DeviceScope scope(device);
    return current();
}

bool Home::is_lost() const { return lost_by_fork() || (context_ && id_of(context_) != id_); }

Id current_context_id() { return id_of(current_context()); }

bool is_foreign_stream(void *stream) {
    const auto handle = static_cast<CUstream>(stream);
    if (!handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD) return false;
    CUcontext context = nullptr;
    if (!loaded_driver() || why_unavailable() ||
        driver().get_stream_context(handle, &context) != CUDA_SUCCESS ||
        is_known_primary(id_of(context)))
        return false;
    const CUcontext previous = current_context();
    driver().set_current_context(context);
    const bool is_foreign = current_is_foreign();
    driver().set_current_context(previous);
    return is_foreign;
}

} // namespace blasgpu::cuda
