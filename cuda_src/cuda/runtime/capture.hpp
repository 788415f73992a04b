// The memory that belongs to a CUDA graph. Its addresses are recorded in the graph, so it must
// serve nothing else until that is destroyed.
#pragma once

#include <map>
#include <set>

#include "cuda/runtime/block.hpp"
#include "cuda/runtime/calls.hpp"

namespace blasgpu::cuda {

// What one stream has allocated and freed during one capture.
class Capture {
public:
    using Id = unsigned long long;

    // NULL unless the stream is being captured. The result lasts at least as long as that.
    static Capture *of(cudaStream_t stream) { return stream ? find_or_add(stream) : nullptr; }
    // Frees their memory, and returns whether there were any.
    static bool forget_destroyed_graphs();
    static void note_destroyed(Id id);

    // A wait for the whole GPU would spoil a capture. These track the ones that the library began.
    void note_in_progress(bool in_progress);
    static bool is_any_in_progress();
    // Frees device memory now, or leaves that to the captures in progress, which may have used it.
    static void free_when_unused(int device, void *pointer) noexcept;

    explicit Capture(Id id) : id(id) {}
    // Whether allocate() would take no more of the GPU's memory.
    bool has_spare(int device, size_t bytes) const;
    Block allocate(int device, size_t bytes);
    void deallocate(Block block);

    const Id id;

private:
    static Capture *find_or_add(cudaStream_t stream);
    // Returns whether there were any.
    static bool leave_to_those_in_progress(int device, void *pointer);

    std::set<std::shared_ptr<void>> own_, inputs_;
    // Those of its own that are free again, from here on in the stream's order.
    std::multimap<size_t, Block> spares_;
};

// Waits for the GPU first, unless that would spoil a capture.
void release_when_idle(int device, cudaError_t (*release)(void *), void *memory) noexcept;

// Lets this thread allocate and load while a stream is being captured, which CUDA forbids
// otherwise.
class BesideCapture {
public:
    BesideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
    ~BesideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
    BesideCapture(const BesideCapture &) = delete;

private:
    cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

} // namespace blasgpu::cuda
