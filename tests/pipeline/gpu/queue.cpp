// Stands in for the streams and the workspace of cuda/runtime. A stream is a simulated Device.
#include "cuda/runtime/queue.hpp"

#include "gpu/device.hpp"

namespace blasgpu::cuda {

Home Home::current() { return {}; }
Event::Event() : event_(nullptr) {}
Event::~Event() = default;

Queue::~Queue() = default;
void Queue::use_stream(std::optional<void *> given) {
    stream_ = static_cast<Stream>(*given);
    workspace.use_stream(stream_);
}

Workspace::~Workspace() = default;
void Workspace::use_stream(Stream stream) { stream_ = stream; }
void Workspace::reserve(size_t bytes, size_t limit) {
    memory_ = simulated::Device::of(stream_).reserve(bytes, limit);
}
char *Workspace::begin_use() { return static_cast<char *>(memory_); }
void Workspace::end_use() { simulated::Device::of(stream_).spoil_workspace(); }

} // namespace blasgpu::cuda
