#pragma once

#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/devices.hpp"

namespace blasgpu::cuda {

// A point in a stream. Before the first `record`, there is nothing to wait for.
class Event {
public:
    Event()
        : event_(create("creating an event", cudaEventCreateWithFlags, cudaEventDisableTiming)) {}
    Event(const Event &) = delete;
    Event &operator=(const Event &) = delete;
    ~Event() {
        if (!home_.is_lost()) cudaEventDestroy(event_);
    }

    void record(cudaStream_t stream) {
        check(cudaEventRecord(event_, stream), "recording an event");
    }
    void hold_back(cudaStream_t stream) const {
        check(cudaStreamWaitEvent(stream, event_), "ordering two streams");
    }
    bool has_passed() const {
        const cudaError_t result = cudaEventQuery(event_);
        if (result != cudaErrorNotReady) check(result, "waiting for earlier work");
        return result == cudaSuccess;
    }
    void wait() const { check(cudaEventSynchronize(event_), "waiting for earlier work"); }

private:
    const Home home_ = Home::current();
    const cudaEvent_t event_;
};

} // namespace blasgpu::cuda
