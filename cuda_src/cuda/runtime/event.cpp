#include "cuda/runtime/event.hpp"

#include "cuda/runtime/calls.hpp"

namespace blasgpu::cuda {

Event::Event()
    : event_(create("creating an event", cudaEventCreateWithFlags, cudaEventDisableTiming)) {}

Event::~Event() {
    if (!home_.is_lost()) cudaEventDestroy(event_);
}

void Event::record(Stream stream) { check(cudaEventRecord(event_, stream), "recording an event"); }

void Event::hold_back(Stream stream) const {
    check(cudaStreamWaitEvent(stream, event_), "ordering two streams");
}

bool Event::has_passed() const {
    const cudaError_t result = cudaEventQuery(event_);
    if (result != cudaErrorNotReady) check(result, "waiting for earlier work");
    return result == cudaSuccess;
}

void Event::wait() const { check(cudaEventSynchronize(event_), "waiting for earlier work"); }

} // namespace blasgpu::cuda
