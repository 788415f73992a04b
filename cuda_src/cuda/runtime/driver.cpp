#include "cuda/runtime/driver.hpp"

#include <atomic>
#include <optional>

#include "os/libraries.hpp"

namespace blasgpu::cuda {
namespace {

std::atomic<const Driver *> known_driver{nullptr};

std::optional<Driver> look_up(void *library) {
    const auto find = [&](auto &function, const char *name) {
        function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(
            os::find_symbol(library, name));
        return function != nullptr;
    };
    Driver driver;
    const bool is_complete = find(driver.get_pointer_attributes, "cuPointerGetAttributes") &&
                             find(driver.get_current_context, "cuCtxGetCurrent") &&
                             find(driver.set_current_context, "cuCtxSetCurrent") &&
                             find(driver.get_context_id, "cuCtxGetId") &&
                             find(driver.get_current_device, "cuCtxGetDevice") &&
                             find(driver.get_primary_state, "cuDevicePrimaryCtxGetState") &&
                             find(driver.retain_primary, "cuDevicePrimaryCtxRetain") &&
                             find(driver.release_primary, "cuDevicePrimaryCtxRelease_v2") &&
                             find(driver.get_stream_context, "cuStreamGetCtx") &&
                             find(driver.synchronize_stream, "cuStreamSynchronize") &&
                             find(driver.launch, "cuLaunchKernelEx");
    return is_complete ? std::optional(driver) : std::nullopt;
}

// Apart from the common case, which a small call meets several times.
[[gnu::noinline]] const Driver *find_driver() {
    static std::atomic<void *> library{nullptr};
    if (!library) {
        void *found = os::find_loaded_library(kDriverLibrary);
        if (!found) return nullptr;
        library = found;
    }
    static const std::optional<Driver> driver = look_up(library);
    return driver ? known_driver = &*driver : nullptr;
}

} // namespace

const Driver *loaded_driver() {
    const Driver *driver = known_driver;
    return driver ? driver : find_driver();
}

} // namespace blasgpu::cuda
