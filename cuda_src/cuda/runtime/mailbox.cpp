#include "cuda/runtime/mailbox.hpp"

#include "cuda/runtime/calls.hpp"

namespace blasgpu::cuda {
namespace {

// Kernels read an input many times, and each time crosses the link.
constexpr int64_t kSlotBytes = 2048;
constexpr int kSlots = 4;

} // namespace

Mailbox::Mailbox(int device) : device_(device) {
    void *memory = nullptr;
    check(cudaHostAlloc(&memory, kSlots * kSlotBytes, cudaHostAllocMapped), "pinning memory");
    memory_ = static_cast<char *>(memory);
}

Mailbox::~Mailbox() {
    if (!home_.is_lost()) cudaFreeHost(memory_);
}

bool Mailbox::has_room_for(const Operation &operation) {
    return !operation.any_operand(
        [](const Operand &x) { return x.on_host() && x.memory().bytes() > kSlotBytes; });
}

Operation Mailbox::load(const Operation &operation, Traffic &traffic) {
    Operation loaded = operation;
    for (int slot = 0; slot < kSlots; ++slot) {
        const Operand &original = *operation.operands()[slot];
        if (!original.on_host()) continue;
        Operand &copy = *loaded.operands()[slot];
        copy = original.dense_at(memory_ + slot * kSlotBytes, device_);
        if (!original.is_read) continue;
        convert(original.memory(), copy.memory(), original.mask());
        traffic.uploaded += copy.memory().bytes(), traffic.staged += copy.memory().bytes();
    }
    return loaded;
}

void Mailbox::store(const Operation &loaded, const Operation &operation, Traffic &traffic) const {
    for (int slot = 0; slot < kSlots; ++slot) {
        const Operand &original = *operation.operands()[slot];
        if (!original.on_host() || !original.is_written) continue;
        const Matrix copy = loaded.operands()[slot]->memory();
        convert(copy, original.memory(), original.mask());
        traffic.downloaded += copy.bytes(), traffic.staged += copy.bytes();
    }
}

} // namespace blasgpu::cuda
