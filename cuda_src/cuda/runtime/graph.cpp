#include "cuda/runtime/graph.hpp"

#include <utility>

#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/devices.hpp"

namespace blasgpu::cuda {

Graph::Graph(int device) : device(device), home_(Home::of(device)) {
    const DeviceScope scope(device);
    // Both choices leave other threads free to use the GPU and the default stream meanwhile.
    stream_ = create("creating a stream", cudaStreamCreateWithFlags, cudaStreamNonBlocking);
    try {
        check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "beginning a capture");
        capture_ = Capture::of(stream_);
        id_ = capture_->id;
        capture_->note_in_progress(true);
    } catch (...) {
        if (void *graph = end_capture()) cudaGraphDestroy(static_cast<cudaGraph_t>(graph));
        throw;
    }
}

Graph::~Graph() {
    if (lost_by_fork()) return;
    if (void *graph = end_capture()) cudaGraphDestroy(static_cast<cudaGraph_t>(graph));
    if (instance_ && !home_.is_lost()) cudaGraphExecDestroy(instance_);
    // CUDA would say so too, but later.
    Capture::note_destroyed(id_);
    Capture::forget_destroyed_graphs();
}

void *Graph::end_capture() noexcept {
    if (!stream_) return nullptr;
    cudaGraph_t graph = nullptr;
    const bool has_ended = !home_.is_lost() && cudaStreamEndCapture(stream_, &graph) == cudaSuccess;
    if (capture_) std::exchange(capture_, nullptr)->note_in_progress(false);
    if (!home_.is_lost()) cudaStreamDestroy(stream_);
    stream_ = nullptr;
    return has_ended ? graph : nullptr;
}

void Graph::finish() {
    const DeviceScope scope(device);
    const auto graph = static_cast<cudaGraph_t>(end_capture());
    if (!graph)
        fail(BLASGPU_ERROR_DEVICE,
             "a CUDA call has spoilt the capture, as one that waits for the whole GPU does");
    cudaGraphExec_t instance = nullptr;
    const cudaError_t result = cudaGraphInstantiate(&instance, graph, 0);
    cudaGraphDestroy(graph);
    check(result, "preparing a graph");
    instance_ = instance;
}

void Graph::launch(void *stream) {
    const DeviceScope scope(device);
    if (home_.is_lost())
        fail(BLASGPU_ERROR_DEVICE, "the GPU was reset after the capture; capture again");
    check(cudaGraphLaunch(instance_, static_cast<cudaStream_t>(stream)), "launching a graph");
}

} // namespace blasgpu::cuda
