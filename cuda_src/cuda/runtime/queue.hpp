// What one context holds on one GPU: streams and a workspace.
#pragma once

#include <optional>

#include "cuda/plan/plan.hpp"
#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/lanes.hpp"
#include "cuda/runtime/mailbox.hpp"
#include "cuda/runtime/workspace.hpp"

namespace blasgpu::cuda {

// Its GPU must be current in every call but the destructor.
class Queue {
public:
    explicit Queue(int device) : device(device), workspace(device) {}
    ~Queue();

    // Without a given stream, it uses one of its own.
    void use_stream(std::optional<void *> given);
    cudaStream_t stream() const { return stream_; }
    // Unlike stream(), it is never one that has been destroyed since. It may be NULL.
    cudaStream_t own_stream() const { return own_stream_; }
    void wait_for(cudaStream_t other);
    void synchronize() { check(cudaStreamSynchronize(stream_), "waiting for the stream"); }
    // Made at their first use.
    Mailbox &mailbox() { return mailbox_ ? *mailbox_ : mailbox_.emplace(device); }
    Lanes &lanes() { return lanes_ ? *lanes_ : lanes_.emplace(*this); }

    const int device;
    const Home home = Home::current();
    Workspace workspace;
    RecentChoices recent_choices;

private:
    cudaStream_t stream_ = nullptr;
    cudaStream_t own_stream_ = nullptr;
    Event other_stream_done_;
    std::optional<Lanes> lanes_;
    std::optional<Mailbox> mailbox_;
};

} // namespace blasgpu::cuda
