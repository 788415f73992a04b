#include "cuda/runtime/queue.hpp"

#include "cuda/runtime/capture.hpp"

namespace blasgpu::cuda {

Queue::~Queue() {
    if (!own_stream_ || home.is_lost()) return;
    cudaStreamSynchronize(own_stream_);
    cudaStreamDestroy(own_stream_);
}

void Queue::use_stream(std::optional<void *> given) {
    if (!given && !own_stream_) own_stream_ = create("creating a stream", cudaStreamCreate);
    stream_ = given ? static_cast<cudaStream_t>(*given) : own_stream_;
    workspace.use_stream(stream_);
}

void Queue::wait_for(cudaStream_t other) {
    if (is_foreign_stream(other))
        return check(cudaStreamSynchronize(other), "waiting for another context's stream");
    // An event cannot link work inside a graph to work outside it.
    if (other == stream_ || workspace.is_capturing() != bool(Capture::of(other))) return;
    other_stream_done_.record(other);
    other_stream_done_.hold_back(stream_);
}

void Queue::synchronize() { check(cudaStreamSynchronize(stream_), "waiting for the stream"); }

} // namespace blasgpu::cuda
