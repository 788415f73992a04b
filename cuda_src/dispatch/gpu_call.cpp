#include "dispatch/gpu_call.hpp"

#include <cmath>

#include "base/problems/halves.hpp"
#include "base/problems/overlap.hpp"
#include "dispatch/temporary.hpp"

namespace blasgpu {
namespace {

struct GpuCall {
    Context &context;
    const Placement &placement;
    Progress &progress;
    Outcome outcome{};

    void run(const Gemm &given) {
        if (!given.alpha.on_device && !given.beta.on_device && !given.epilogue.bias)
            return multiply_or_stream(given);
        Gemm gemm = given;
        Temporary alpha = temporary(), beta = temporary(), kept_bias = temporary();
        alpha.protect(gemm.alpha, gemm.d), beta.protect(gemm.beta, gemm.d);
        const Matrix bias = gemm.epilogue.values(gemm.d);
        if (bias.empty()) return multiply_or_stream(gemm);

        if (bias.on_host() || bias.address() % size_of(bias.type) || may_overlap(bias, gemm.d)) {
            gemm.epilogue.bias = kept_bias.copy(bias.data, bias.device, bias.bytes());
            gemm.epilogue.device = placement.device;
        }
        multiply_or_stream(gemm);
        if (!bias.on_host()) return;
        outcome.traffic.uploaded += bias.bytes();
        context.gpu.synchronize();
    }

    void run(const Operation &operation, double from, double to) {
        with_safe_scalars(operation, [&](const Operation &safe) { run_part(safe, from, to); });
    }

    void run(const Fusion &fusion) {
        if (fusion.reduction.has_host_operand()) context.gpu.refuse_if_capturing();
        with_safe_scalars(fusion.update, [&](const Operation &update) {
            if (can_fuse(update, fusion.reduction) && run_fused(update, fusion.reduction)) return;
            if (!update.c.empty()) run_part(update, 0, 0.5);
            run_part(fusion.reduction, 0.5, 1);
            if (update.has_host_operand()) context.gpu.synchronize();
        });
    }

private:
    Temporary temporary() const { return {context.gpu, context.settings, placement.device}; }

    template <class Body>
    void with_safe_scalars(const Operation &given, Body body) {
        if (!given.alpha.on_device && !given.beta.on_device) return body(given);
        Operation safe = given;
        Temporary alpha = temporary(), beta = temporary();
        alpha.protect(safe.alpha, given.c.memory()), beta.protect(safe.beta, given.c.memory());
        body(safe);
    }

    // Returns false, with nothing done, if there is no room for its workspace.
    bool run_fused(const Operation &update, const Operation &reduction) {
        try {
            context.gpu.perform(placement.device, context.settings, reduction, progress, outcome,
                                &update);
        } catch (const Error &error) {
            if (can_start_over(error, progress)) return false;
            throw;
        }
        return true;
    }

    // What does not fit is cut in halves, again and again. The shares are of the whole call.
    void run_part(const Operation &given, double from, double to) {
        progress.begin_part(from, to);
        if (run_whole(given)) return;
        Operation operation = given;
        outcome.streamed |= operation.has_host_operand();
        outcome.short_of_memory |=
            !operation.has_host_operand() || context.settings.memory_limit == Settings::kNoLimit;
        double total[Operation::kTotalDoubles] = {};
        if (is_reduction(operation.kind) && operation.d.empty()) {
            operation.d = Operand::general({total, BLASGPU_TYPE_F64, Operation::kTotalDoubles, 1});
            operation.d.is_written = true;
        }
        std::vector<Operation> parts = halves(operation);
        // Only the last part of a reduction may write the result, which can lie within an input.
        double interim[2];
        if (is_reduction(operation.kind)) parts.front().c = operation.c.dense_at(interim, kHost);
        const double share = (to - from) / double(parts.size());
        for (const Operation &part : parts) run_part(part, from, from + share), from += share;
    }

    void multiply_or_stream(const Gemm &gemm) {
        try {
            multiply(gemm, placement.cpu_seconds);
        } catch (const Error &error) {
            // An output that overlaps an input has to wait somewhere. The GPU has no room for it.
            if (!can_start_over(error, progress) || !gemm.d.on_host() ||
                !gemm.output_overlaps_input())
                throw;
            outcome = {};
            multiply_apart(gemm, progress,
                           [&](const Gemm &part) { multiply(part, placement.cpu_seconds); });
            outcome.streamed = true;
        }
    }

    void multiply(const Gemm &gemm, double most_seconds) {
        context.gpu.gemm(placement.device, context.settings, gemm, most_seconds, progress, outcome);
    }

    // Returns false, with nothing done, if it has to be cut.
    bool run_whole(const Operation &operation) {
        const auto run = [&] {
            if (operation.is_gemm()) return multiply(operation.as_gemm(), INFINITY);
            context.gpu.perform(placement.device, context.settings, operation, progress, outcome);
        };
        return run_unless_too_large(progress, run, [&] { return is_worth_cutting(operation); });
    }

    bool is_worth_cutting(const Operation &operation) const {
        if (context.settings.is_guest) return false;
        const int64_t least_bytes =
            cpu_can_step_in(placement, progress) ? kLeastPartBytesBesideCpu : kLeastPartBytes;
        int64_t bytes = 0;
        for (const Operand *operand : operation.operands()) {
            if (operation.overwrites(*operand)) return false;
            if (!operand->empty()) bytes = std::max(bytes, operand->memory().bytes());
        }
        // The tiles on a result's diagonal wait in the workspace, and can dwarf the operands.
        if (is_level_3(operation.kind) && !operation.c.is_general() && operation.c.rows() > 16)
            bytes = std::max(bytes, kLeastPartBytes + 1);
        return bytes > least_bytes && !halves(operation).empty();
    }
};

} // namespace

Outcome run_on_gpu(Context &context, const Placement &placement, const Gemm &gemm,
                   Progress &progress) {
    GpuCall call{context, placement, progress};
    call.run(gemm);
    return call.outcome;
}

Outcome run_on_gpu(Context &context, const Placement &placement, const Operation &operation,
                   Progress &progress, double from, double to) {
    GpuCall call{context, placement, progress};
    call.run(operation, from, to);
    return call.outcome;
}

Outcome run_on_gpu(Context &context, const Placement &placement, const Fusion &fusion,
                   Progress &progress) {
    GpuCall call{context, placement, progress};
    call.run(fusion);
    return call.outcome;
}

} // namespace blasgpu
