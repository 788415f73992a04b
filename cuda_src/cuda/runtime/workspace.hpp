// One device buffer that grows to the largest need, and serves call after call.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/runtime/block.hpp"
#include "cuda/runtime/event.hpp"

namespace blasgpu::cuda {

class Capture;

class Workspace {
public:
    // While a wanted one lasts, the workspace is borrowed from the pool, and the GPU keeps room.
    class Loan {
    public:
        Loan(Workspace &workspace, bool is_wanted) : workspace_(workspace) {
            workspace.borrows_ = is_wanted;
        }
        ~Loan() {
            if (workspace_.borrows_) workspace_.end_loan();
        }
        Loan(const Loan &) = delete;

    private:
        Workspace &workspace_;
    };

    explicit Workspace(int device) : device_(device) {}
    ~Workspace();

    // For the calls from now on. Those that are captured get memory that stays with their graph.
    void use_stream(Stream stream);
    bool is_capturing() const { return capture_; }

    // Makes sure of `bytes`, or fails with BLASGPU_ERROR_OUT_OF_MEMORY.
    void reserve(size_t bytes, size_t limit);
    void release();
    size_t size() const { return size_; }

    // These two enclose the work of one call, which may be on another stream than the last one.
    char *begin_use();
    void end_use();

    // A kernel counts here how much of the result fell back.
    void note_fallbacks(const unsigned long long *count, int64_t out_of) {
        fallbacks_ = is_own() ? count : nullptr;
        share_ = 0;
        out_of_ = out_of;
    }
    double fallback_share();

private:
    bool is_own() const { return !capture_ && !borrows_; }
    void end_loan() noexcept;
    Event &last_use();

    const int device_;
    const Home home_ = Home::current();
    void *memory_ = nullptr;
    size_t size_ = 0;
    Stream stream_ = nullptr;
    Capture *capture_ = nullptr;
    bool borrows_ = false;
    Block borrowed_{};
    void *for_this_call_ = nullptr; // where it is not its own
    Event last_use_;
    // An event slows a brief call, and that stream outlives all others. So its event waits for
    // need.
    bool last_was_on_default_stream_ = false;
    const unsigned long long *fallbacks_ = nullptr; // NULL once read into share_
    int64_t out_of_ = 0;
    double share_ = 0;
};

} // namespace blasgpu::cuda
