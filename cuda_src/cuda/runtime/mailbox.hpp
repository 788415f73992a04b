// A little pinned memory, in which kernels read and write tiny host operands such as the result of
// a reduction. That spares the call every transfer.
#pragma once

#include "base/outcome.hpp"
#include "base/problems/operation.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {

class Mailbox {
public:
    explicit Mailbox(int device);
    ~Mailbox();
    Mailbox(const Mailbox &) = delete;

    static bool has_room_for(const Operation &operation);
    // Returns the operation with its host operands in here.
    Operation load(const Operation &operation, Traffic &traffic);
    // Once its kernels have finished.
    void store(const Operation &loaded, const Operation &operation, Traffic &traffic) const;

private:
    const int device_;
    const Home home_ = Home::current();
    char *memory_;
};

} // namespace blasgpu::cuda
