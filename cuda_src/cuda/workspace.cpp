#include "cuda/workspace.hpp"

namespace blasgpu::cuda {
namespace {

// An event cannot link work inside a graph to work outside it, so a graph's owner does the
// ordering.
bool is_capturing(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &status), "checking the stream");
    return status != cudaStreamCaptureStatusNone;
}

} // namespace

Workspace::~Workspace() {
    if (memory_) deallocate(device_, memory_);
}

void Workspace::reserve(size_t bytes, size_t limit) {
    if (bytes > limit)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "the call needs ", bytes,
             " bytes of GPU workspace, but memory_limit (BLASGPU_MEMORY_LIMIT) is ", limit);
    if (size_ < bytes || size_ > limit) release();
    if (size_ >= bytes) return;
    memory_ = allocate(device_, bytes);
    size_ = bytes;
}

void Workspace::release() {
    if (!memory_) return;
    fallback_share(); // the count is about to go
    deallocate(device_, memory_);
    memory_ = nullptr;
    size_ = 0;
}

char *Workspace::begin_use(cudaStream_t stream) {
    if (!is_capturing(stream)) last_use_.hold_back(stream);
    fallbacks_ = nullptr;
    return static_cast<char *>(memory_);
}

void Workspace::end_use(cudaStream_t stream) {
    if (!is_capturing(stream)) last_use_.record(stream);
}

double Workspace::fallback_share() {
    if (!fallbacks_) return share_;
    unsigned long long count = 0;
    last_use_.wait();
    check(cudaMemcpy(&count, fallbacks_, sizeof count, cudaMemcpyDeviceToHost),
          "reading how many tiles fell back");
    fallbacks_ = nullptr;
    share_ = double(count) / double(tiles_);
    return share_;
}

} // namespace blasgpu::cuda
