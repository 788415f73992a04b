#include "dispatch/pointer_batch.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "dispatch/gpu_call.hpp"
#include "dispatch/temporary.hpp"

namespace blasgpu {
namespace {

// Enough to fill any GPU with work.
constexpr size_t kMostGatheredBytes = 256 << 20;

// The same product for `count` dense items. Its matrices follow each other from `memory` on, which
// then points beyond them.
Gemm gathered(const Gemm &form, int64_t count, uintptr_t &memory) {
    const auto take = [&](Matrix x) {
        if (x.empty()) return x;
        x.count = count;
        x = x.dense_at(reinterpret_cast<void *>(memory), x.type, x.device);
        memory += round_up(x.bytes(), 256);
        return x;
    };
    Gemm dense = form;
    dense.a = take(form.a), dense.b = take(form.b), dense.d = take(form.d);
    dense.c = form.reads_c() && same_view(form.c, form.d) ? dense.d : take(form.c);
    return dense;
}

size_t gathered_bytes(const Gemm &form, int64_t count) {
    uintptr_t end = 0;
    gathered(form, count, end);
    return end;
}

} // namespace

Outcome run_on_gpu(Context &context, const Placement &placement, const PointerBatch &batch,
                   Progress &progress) {
    const Gemm &form = batch.form;
    const int64_t each = form.a.bytes() + form.b.bytes() + form.c.bytes() + form.d.bytes();
    const int64_t room = int64_t(std::min(kMostGatheredBytes, context.settings.memory_limit));
    const int64_t step = std::clamp<int64_t>(room / each, 1, batch.count);
    Temporary copies(context.gpu, context.settings, placement.device);
    const auto memory = reinterpret_cast<uintptr_t>(copies.allocate(gathered_bytes(form, step)));

    Outcome outcome;
    for (int64_t first = 0; first < batch.count; first += step) {
        uintptr_t next = memory;
        const Gemm dense = gathered(form, std::min(step, batch.count - first), next);
        const auto gather = [&](Matrix Gemm::*operand, const Scalar &factor) {
            if (!(form.*operand).empty())
                context.gpu.copy_items({form.*operand, first, dense.*operand, true, factor});
        };
        gather(&Gemm::a, form.alpha), gather(&Gemm::b, form.alpha), gather(&Gemm::c, form.beta);
        outcome = run_on_gpu(context, placement, dense, progress);
        context.gpu.copy_items({form.d, first, dense.d, false});
    }
    return outcome;
}

} // namespace blasgpu
