#include "dispatch/array_call.hpp"

#include "cpu/map.hpp"
#include "cpu/reduce.hpp"
#include "dispatch/packed_copy.hpp"

namespace blasgpu {
namespace {

// Whether the loop or kernel can take an input as it is.
bool serves(const View &x, int device, const View &out, bool may_work_in_place) {
    if (!x.data) return true;
    return x.device == device &&
           ((may_work_in_place && same_elements(out, x)) || !may_overlap(out, x));
}

// Points the views at copies where they need them, and calls `compute`.
template <class Compute>
Traffic with_usable(Context &context, int device, Progress &progress, View &out,
                    const std::array<View *, 2> &inputs, bool may_work_in_place, Compute compute) {
    const auto crosses = [&](const View &x) { return x.data && x.device != device; };
    const bool uploads = crosses(*inputs[0]) || crosses(*inputs[1]);
    // Earlier work on the stream may be writing a pinned input.
    if (uploads || crosses(out)) context.gpu.refuse_if_capturing(), context.gpu.synchronize();

    Traffic traffic;
    std::unique_ptr<PackedCopy> copies[2];
    for (int i = 0; i < 2; ++i) {
        View &x = *inputs[i];
        if (serves(x, device, out, may_work_in_place)) continue;
        // Kernels write no integers, and take them through double anyway.
        const bool keeps_type = x.on_host() || serves_as_output(x.type);
        copies[i] = std::make_unique<PackedCopy>(context, x, keeps_type ? x.type : BLASGPU_TYPE_F64,
                                                 device);
        copies[i]->load();
        if (crosses(x)) traffic.uploaded += copies[i]->bytes();
        x = copies[i]->view();
    }
    if (!crosses(out)) {
        compute();
        progress.output_changed = true;
        if (uploads) context.gpu.synchronize();
        return traffic;
    }
    PackedCopy result(context, out, out.type, device);
    out = result.view();
    compute();
    progress.output_changed = true;
    result.store();
    traffic.downloaded = result.bytes();
    return traffic;
}

} // namespace

Outcome run_at(Context &context, int device, const Map &given, Progress &progress) {
    const auto compute = [&](const Map &map) {
        device == kHost ? cpu::map(map) : context.gpu.map(map);
    };
    const auto is_ready = [&](const Term &term) {
        return !term.factor.on_device && serves(term.array, device, given.out, true);
    };
    Outcome outcome{device == kHost ? "loop" : "map"};
    if (given.out.device == device && is_ready(given.x) && is_ready(given.y)) {
        compute(given);
        return outcome;
    }

    Map map = given;
    Temporary x_factor(context.gpu, context.settings, device),
        y_factor(context.gpu, context.settings, device);
    if (map.x.factor.on_device || map.y.factor.on_device) {
        const AddressRange span = map.out.span();
        const Matrix bytes{reinterpret_cast<void *>(span.begin), BLASGPU_TYPE_U8,
                           int64_t(span.bytes()), 1};
        x_factor.protect(map.x.factor, bytes), y_factor.protect(map.y.factor, bytes);
    }
    outcome.traffic = with_usable(context, device, progress, map.out, {&map.x.array, &map.y.array},
                                  true, [&] { compute(map); });
    return outcome;
}

Outcome run_at(Context &context, int device, const Reduction &given, Progress &progress) {
    Reduction problem = given;
    Outcome outcome{device == kHost ? "loop" : "reduce"};
    outcome.traffic =
        with_usable(context, device, progress, problem.out, {&problem.x, &problem.y}, false, [&] {
            device == kHost ? cpu::reduce(problem) : context.gpu.reduce(context.settings, problem);
        });
    return outcome;
}

} // namespace blasgpu
