#include "opencl/devices.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/types.hpp"
#include "opencl/clblast_library.hpp"
#include "os/gpus.hpp"
#include "os/start.hpp"

namespace blasgpu::opencl {
namespace {

enum Query : uint32_t {
    kPlatformName = 0x0902,
    kType = 0x1000,
    kVendor = 0x1001,
    kComputeUnits = 0x1002,
    kMegahertz = 0x100C,
    kMostBufferBytes = 0x1010,
    kFloatFeatures = 0x101B,
    kMemoryBytes = 0x101F,
    kName = 0x102B,
    kDoubleFeatures = 0x1032,
};
constexpr uint64_t kCpu = 2, kGpu = 4, kAllKinds = 0xFFFFFFFF;
constexpr uint64_t kSubnormals = 1;
constexpr uint32_t kIntel = 0x8086;

using Start = os::Start<struct OpenCl>;
std::atomic<bool> is_listed{false};

// 0, if the driver does not answer.
template <class Value>
Value property(Handle device, Query query) {
    Value value = 0;
    return api().GetDeviceInfo(device, query, sizeof value, &value, nullptr) ? 0 : value;
}

std::string text(decltype(Api::GetDeviceInfo) ask, Handle object, Query query) {
    char answer[1024] = "";
    return ask(object, query, sizeof answer - 1, answer, nullptr) ? "unknown" : answer;
}

// A platform that fails counts as empty, so that one broken driver does not hide the others.
template <class Ask>
std::vector<Handle> handles(Ask ask) {
    uint32_t count = 0;
    if (ask(0, nullptr, &count) || count == 0) return {};
    std::vector<Handle> found(count);
    if (ask(count, found.data(), nullptr)) return {};
    return found;
}

Device describe(Handle platform, Handle id) {
    const auto kind = property<uint64_t>(id, kType);
    const double lanes_per_unit = property<uint32_t>(id, kVendor) == kIntel ? 8 : 64;
    return {id,
            text(api().GetDeviceInfo, id, kName),
            text(api().GetPlatformInfo, platform, kPlatformName),
            (kind & kGpu) && !(kind & kCpu),
            bool(kind & kCpu),
            property<uint64_t>(id, kDoubleFeatures) != 0,
            bool(property<uint64_t>(id, kFloatFeatures) & kSubnormals),
            property<uint64_t>(id, kMemoryBytes),
            property<uint64_t>(id, kMostBufferBytes),
            lanes_per_unit * property<uint32_t>(id, kComputeUnits) *
                property<uint32_t>(id, kMegahertz) * 1e6};
}

std::vector<Device> discover() {
    std::vector<Device> found;
    if (!api().problem.empty()) return found;
    for (const Handle platform : handles(api().GetPlatformIDs))
        for (const Handle id : handles([&](uint32_t room, Handle *ids, uint32_t *count) {
                 return api().GetDeviceIDs(platform, kAllKinds, room, ids, count);
             }))
            found.push_back(describe(platform, id));
    if (!found.empty()) os::call_in_forked_children(Start::count_as_cut);
    return found;
}

// The one that the settings name, or else the fastest GPU, or else the first. NULL if it is absent.
const Device *preferred(const Settings &settings) {
    const std::vector<Device> &all = devices();
    if (settings.opencl_device != Settings::kAnyDevice)
        return size_t(settings.opencl_device) < all.size() ? &all[settings.opencl_device] : nullptr;
    return &*std::max_element(all.begin(), all.end(), [](const Device &x, const Device &y) {
        return y.is_gpu && (!x.is_gpu || x.peak_multiply_adds < y.peak_multiply_adds);
    });
}

} // namespace

bool Device::can_compute(blasgpu_type type) const { return has_double || !is_double(type); }

bool Device::keeps_promise(blasgpu_type type) const {
    return is_double(type) ? has_double : keeps_subnormal_floats;
}

const std::vector<Device> &devices() {
    static const std::vector<Device> none;
    if (lost_by_fork() && !is_listed) return none;
    const Start start;
    static const auto *all = new std::vector<Device>(discover());
    is_listed = true;
    return *all;
}

bool lost_by_fork() { return Start::was_cut_by_fork(); }

const char *why_unavailable() {
    const Start start;
    if (lost_by_fork())
        return "this process was forked after OpenCL had started, and OpenCL does not survive that";
    if (!api().problem.empty()) return api().problem.c_str();
    if (devices().empty())
        return "no OpenCL platform has a device: install the GPU's OpenCL driver";
    return why_no_clblast();
}

const Device &select_device(const Settings &settings) {
    if (const char *problem = why_unavailable())
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, "backend is opencl, but ", problem);
    const Device *device = preferred(settings);
    if (!device)
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, "backend is opencl, but opencl_device is ",
             settings.opencl_device, ", and must be below the number of OpenCL devices, ",
             devices().size());
    return *device;
}

const Device *gpu_for_auto(const Settings &settings) {
    // Drivers are slow to load, and start threads. So the tests that need none come first.
    static const bool may_have_gpu = os::may_have_opencl_gpu();
    if (!may_have_gpu && settings.opencl_device == Settings::kAnyDevice) return nullptr;
    const Start start;
    if (lost_by_fork() || why_no_clblast() || why_unavailable()) return nullptr;
    const Device *device = preferred(settings);
    return device && device->is_gpu ? device : nullptr;
}

Handle context_of(const Device &device) {
    static std::mutex mutex;
    static auto *contexts = new std::map<Handle, Handle>;
    const std::lock_guard lock(mutex);
    Handle &context = (*contexts)[device.id];
    Status status = 0;
    if (!context) context = api().CreateContext(nullptr, 1, &device.id, nullptr, nullptr, &status);
    check(status, "making a context");
    return context;
}

} // namespace blasgpu::opencl
