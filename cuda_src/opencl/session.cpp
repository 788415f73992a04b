#include "opencl/session.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"

namespace blasgpu::opencl {
namespace {

constexpr int kSlotShift = 40;
// CLBlast's kernels count elements in 32-bit integers.
constexpr size_t kMostIndexedBytes = size_t(1) << 32;
constexpr uint64_t kReadAndWrite = 1;

size_t most_buffer_bytes(const Device &device) {
    return std::min(device.most_buffer_bytes, kMostIndexedBytes);
}

} // namespace

Session::Session(const Device &device) : device_(device) {
    Status status = 0;
    queue_ = api().CreateCommandQueue(context_of(device), device.id, 0, &status);
    check(status, "making a queue");
}

Session::~Session() {
    if (lost_by_fork()) return;
    api().Finish(queue_);
    release_buffers();
    for (const auto &[key, kernel] : kernels_)
        if (kernel) api().ReleaseKernel(kernel);
    api().ReleaseCommandQueue(queue_);
}

void Session::finish() const { check(api().Finish(queue_), "waiting for the device"); }

Handle Session::kernel(Handle program, const char *name) {
    Handle &kernel = kernels_[{program, name}];
    Status status = 0;
    if (!kernel) kernel = api().CreateKernel(program, name, &status);
    check(status, "making a kernel");
    return kernel;
}

void Session::begin_call(const Settings &settings) {
    // OpenCL does not say how much is free, and a display needs some.
    budget_ = std::min(settings.memory_limit, device_.memory_bytes / 4 * 3);
    traffic = {};
}

bool Session::fits(const Needs &needs) const {
    return *std::max_element(needs.begin(), needs.end()) <= most_buffer_bytes(device_) &&
           std::accumulate(needs.begin(), needs.end(), size_t(0)) <= budget_ / 2;
}

void Session::reserve(const Needs &needs) {
    Needs grown;
    for (size_t i = 0; i < needs.size(); ++i) grown[i] = std::max(needs[i], buffers_[i].bytes);
    if (!fits(grown) || buffers_[kScratch].bytes > room_for_scratch()) release_buffers();
    for (size_t i = 0; i < needs.size(); ++i) grow(buffers_[i], needs[i]);
}

size_t Session::room_for_scratch() const {
    return std::min(budget_ / 2, most_buffer_bytes(device_));
}

Handle Session::scratch(size_t bytes) {
    grow(buffers_[kScratch], bytes);
    return buffers_[kScratch].handle;
}

void Session::fail_for_lack_of_room() const {
    fail(BLASGPU_ERROR_OUT_OF_MEMORY, "the call needs more than the ", budget_,
         " bytes that memory_limit (BLASGPU_MEMORY_LIMIT) and the OpenCL device allow");
}

size_t Session::held_bytes() const {
    size_t bytes = 0;
    for (const Buffer &buffer : buffers_) bytes += buffer.bytes;
    return bytes;
}

void *Session::address_of(Slot slot) {
    return reinterpret_cast<void *>(uintptr_t(slot + 1) << kSlotShift);
}

Place Session::place_of(const Matrix &view) const {
    const uintptr_t offset = view.address() & ((uintptr_t(1) << kSlotShift) - 1);
    return {buffers_[(view.address() >> kSlotShift) - 1].handle, offset / size_of(view.type)};
}

void Session::grow(Buffer &buffer, size_t bytes) {
    if (bytes <= buffer.bytes) return;
    if (buffer.handle) {
        finish(); // or else the old one would stay beside the new
        api().ReleaseMemObject(buffer.handle);
    }
    buffer = {};
    Status status = 0;
    Handle handle = api().CreateBuffer(context_of(device_), kReadAndWrite, bytes, nullptr, &status);
    check(status, "allocating a buffer");
    buffer = {handle, bytes};
}

void Session::release_buffers() {
    for (Buffer &buffer : buffers_) {
        if (buffer.handle) api().ReleaseMemObject(buffer.handle);
        buffer = {};
    }
}

} // namespace blasgpu::opencl
