// What a context keeps on an OpenCL device from call to call: a queue, kernels and buffers.
#pragma once

#include <array>
#include <map>

#include "base/matrix.hpp"
#include "base/outcome.hpp"
#include "opencl/devices.hpp"

namespace blasgpu::opencl {

enum Slot { kA, kB, kC, kBias, kScratch };
// The bytes of each operand, by its slot.
using Needs = std::array<size_t, kScratch>;

struct Place {
    Handle buffer;
    size_t offset; // in elements
};

class Session {
public:
    explicit Session(const Device &device);
    ~Session();
    Session(const Session &) = delete;

    const Device &device() const { return device_; }
    Handle queue() const { return queue_; }
    void finish() const;
    // A kernel of kernels.cpp, by its program and its name.
    Handle kernel(Handle program, const char *name);

    void begin_call(const Settings &settings);
    // Whether the operands leave as much room again for CLBlast's scratch.
    bool fits(const Needs &needs) const;
    void reserve(const Needs &needs);
    size_t room_for_scratch() const;
    Handle scratch(size_t bytes);
    [[noreturn]] void fail_for_lack_of_room() const;
    size_t held_bytes() const;

    // A buffer has no address. It gets a made-up one, so that the core's views can be cut up in it.
    static void *address_of(Slot slot);
    Place place_of(const Matrix &view) const;

    Traffic traffic; // of this call

private:
    struct Buffer {
        Handle handle = nullptr;
        size_t bytes = 0;
    };
    void grow(Buffer &buffer, size_t bytes);
    void release_buffers();

    const Device &device_;
    Handle queue_;
    std::map<std::pair<Handle, std::string>, Handle> kernels_;
    std::array<Buffer, kScratch + 1> buffers_;
    size_t budget_ = 0;
};

} // namespace blasgpu::opencl
