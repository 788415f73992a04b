#include "pipeline/host_operation.hpp"

#include <vector>

#include "base/arithmetic.hpp"
#include "base/error.hpp"

namespace blasgpu::pipeline {
namespace {

constexpr int64_t kAlignment = 256;

// The operation on copies of its host operands, which take their memory from the front of `room`.
Operation on_device(Operation operation, uintptr_t &room, int device) {
    for (Operand *operand : operation.operands()) {
        if (!operand->on_host()) continue;
        const int64_t bytes = operand->memory().bytes();
        if (bytes > int64_t(1) << 60)
            fail(BLASGPU_ERROR_OUT_OF_MEMORY, "an operand needs ", bytes, " bytes on the GPU");
        *operand = operand->dense_at(reinterpret_cast<void *>(room), device);
        room += round_up(bytes, kAlignment);
    }
    return operation;
}

// Decided once for all panels, since the schedule gets chunks only for what it knows to be staged.
Operation with_pinning_noted(Device &device, Operation operation) {
    // A copy engine would touch what a mask hides. And the schedule prepares for only one output.
    const bool has_one_output = !operation.a.is_written && !operation.d.is_written;
    for (Operand *x : operation.operands())
        if (x->on_host() && !x->mask() && (has_one_output || !x->is_written))
            x->matrix.pinned = pipeline::with_pinning_noted(device, x->memory()).pinned;
    return operation;
}

// Where each column of the result needs all of a, but only its own column of b and c, a few panels
// let transfers and kernels overlap.
int64_t panel_cols(const Operation &operation, const Grain &grain) {
    constexpr int most_panels = 8, least_tiles = 8;
    const int64_t cols = operation.c.cols();
    const bool has_panels = operation.kind == Kind::kProduct || operation.kind == Kind::kSolve ||
                            operation.kind == Kind::kTriangularProduct;
    if (!has_panels || operation.overwrites(operation.a) || operation.overwrites(operation.b))
        return cols;
    return round_up(ceil_div(cols, most_panels), least_tiles * grain.tile_unit);
}

std::vector<Operation> panels(const Operation &whole, int64_t cols) {
    if (cols >= whole.c.cols()) return {whole};
    std::vector<Operation> parts;
    for (int64_t col = 0; col < whole.c.cols(); col += cols) {
        Operation &part = parts.emplace_back(whole);
        for (Operand *x : {&part.b, &part.c})
            *x = x->block(0, col, x->rows(), std::min(cols, whole.c.cols() - col));
    }
    return parts;
}

} // namespace

void perform(const Call &call, const Operation &given, OperationKernels &kernels,
             size_t memory_limit) {
    Device &device = call.device;
    const Operation operation = with_pinning_noted(device, given);
    const int64_t cols = panel_cols(operation, device.grain());
    uintptr_t room = kAlignment;
    size_t scratch_bytes = 0;
    for (const Operation &part : panels(on_device(operation, room, device.index()), cols))
        scratch_bytes = std::max(scratch_bytes, kernels.scratch_bytes(part));
    const size_t bytes = room - kAlignment + scratch_bytes;

    const auto input = [&](const Operand &x) {
        return x.on_host() && x.is_read ? x.memory() : Matrix{};
    };
    Matrix output;
    for (const Operand *x : operation.operands())
        if (x->on_host() && x->is_written && x->memory().bytes() > output.bytes())
            output = x->memory();
    // Before the workspace, because pinning needs a little device memory too.
    Schedule schedule(
        call, {input(operation.a), input(operation.b), input(operation.c), input(operation.d)},
        {output}, operation.c.mask() ? Matrix{} : output);
    room = reinterpret_cast<uintptr_t>(device.reserve(bytes, memory_limit));
    schedule.wait_for_earlier_work();

    const std::vector<Operation> parts = panels(operation, cols);
    const std::vector<Operation> copies = panels(on_device(operation, room, device.index()), cols);
    char *const scratch = reinterpret_cast<char *>(room);
    std::vector<Buffer> buffers(parts.size());
    for (size_t p = 0; p < parts.size(); ++p) {
        const auto originals = parts[p].operands(), used = copies[p].operands();
        // All panels share a, and those after the first follow it in the compute lane.
        for (size_t i = p > 0; i < originals.size(); ++i)
            if (const Operand &x = *originals[i]; x.on_host() && x.is_read)
                schedule.load(x.memory(), used[i]->memory(), buffers[p], x.mask());
        const bool writes_on_device =
            parts[p].any_operand([](const Operand &x) { return x.is_written && !x.on_host(); });
        schedule.compute({&buffers[p]}, writes_on_device,
                         [&, p] { kernels.launch(copies[p], scratch); });
        for (size_t i = 0; i < originals.size(); ++i)
            if (const Operand &x = *originals[i]; x.on_host() && x.is_written)
                schedule.store(used[i]->memory(), x.memory(), buffers[p], x.mask());
        schedule.note_share(double(p + 1) / double(parts.size()));
    }
    schedule.finish();
}

} // namespace blasgpu::pipeline
