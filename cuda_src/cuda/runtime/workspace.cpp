#include "cuda/runtime/workspace.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/pool.hpp"

namespace blasgpu::cuda {

Workspace::~Workspace() {
    if (memory_ && !home_.is_lost()) deallocate(device_, memory_);
}

void Workspace::use_stream(Stream stream) { stream_ = stream, capture_ = Capture::of(stream); }

void Workspace::reserve(size_t bytes, size_t limit) {
    if (bytes > limit)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "the call needs ", bytes,
             " bytes of GPU workspace, but memory_limit (BLASGPU_MEMORY_LIMIT) is ", limit);
    if (!is_own() && bytes == 0) return;
    if (borrows_) require_ample_room(device_, stream_, bytes);
    if (capture_) {
        // The stream's order keeps the next taker of this block behind the present call.
        Block block = capture_->allocate(device_, round_up(bytes, 256));
        for_this_call_ = block.pointer;
        return capture_->deallocate(std::move(block));
    }
    if (borrows_) {
        borrowed_ = allocate_in_order(device_, stream_, bytes);
        for_this_call_ = borrowed_.pointer;
        return;
    }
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

void Workspace::end_loan() noexcept try {
    borrows_ = false;
    if (borrowed_.pointer) deallocate_in_order(std::exchange(borrowed_, {}), stream_);
} catch (const std::exception &) {
    // A broken GPU will show in the next call to it.
}

char *Workspace::begin_use() {
    if (!is_own()) return static_cast<char *>(for_this_call_);
    const bool follows_anyway = !stream_ && last_was_on_default_stream_;
    if (!follows_anyway) last_use().hold_back(stream_);
    fallbacks_ = nullptr;
    return static_cast<char *>(memory_);
}

void Workspace::end_use() {
    if (!is_own()) return;
    last_was_on_default_stream_ = !stream_;
    if (stream_) last_use_.record(stream_);
}

Event &Workspace::last_use() {
    if (last_was_on_default_stream_) last_use_.record(nullptr);
    last_was_on_default_stream_ = false;
    return last_use_;
}

double Workspace::fallback_share() {
    if (!fallbacks_) return share_;
    unsigned long long count = 0;
    last_use().wait();
    check(cudaMemcpy(&count, fallbacks_, sizeof count, cudaMemcpyDeviceToHost),
          "reading how much of the result fell back");
    fallbacks_ = nullptr;
    share_ = std::min(1.0, double(count) / double(out_of_)); // parts of tiles count rounded up
    return share_;
}

} // namespace blasgpu::cuda
