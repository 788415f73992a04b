// What one context holds on one GPU: a stream and a workspace. Needs no CUDA header.
#pragma once

#include <optional>

#include "cuda/plan/plan.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/workspace.hpp"

namespace blasgpu::cuda {

// Its GPU must be current in every call but the destructor.
class Queue {
public:
    explicit Queue(int device) : device(device), workspace(device) {}
    ~Queue();

    // Without a given stream, it uses one of its own.
    void use_stream(std::optional<void *> given);
    Stream stream() const { return stream_; }
    // Unlike stream(), it is never one that has been destroyed since. It may be NULL.
    Stream own_stream() const { return own_stream_; }
    void wait_for(Stream other);
    void synchronize();

    const int device;
    const Home home = Home::current();
    Workspace workspace;
    RecentChoices recent_choices;

private:
    Stream stream_ = nullptr;
    Stream own_stream_ = nullptr;
    Event other_stream_done_;
};

} // namespace blasgpu::cuda
