#include "dispatch/array_call.hpp"

#include "cpu/arrays.hpp"
#include "cpu/map.hpp"
#include "dispatch/packed_copy.hpp"

namespace blasgpu {
namespace {

enum class Output {
    kMayBeAnInput, // element for element
    kApart,
    kUpdated, // apart, and only some of its elements are written
};

// Whether the loop or kernel can take an input as it is.
bool serves(const View &x, int device, const View &out, Output use) {
    if (!x.data) return true;
    return x.device == device &&
           ((use == Output::kMayBeAnInput && same_elements(out, x)) || !may_overlap(out, x));
}

// Points the views at copies where they need them, and calls `compute`.
template <size_t Count, class Compute>
void with_usable(ArrayCall &call, View &out, View *const (&inputs)[Count], Output use,
                 Compute compute) {
    Context &context = call.context;
    Traffic &traffic = call.outcome.traffic;
    const auto crosses = [&](const View *x) { return x->data && x->device != call.device; };
    const bool uploads = std::any_of(inputs, inputs + Count, crosses);
    // Earlier work on the stream may be writing a pinned input.
    if (uploads || crosses(&out)) context.gpu.refuse_if_capturing(), context.gpu.synchronize();

    std::unique_ptr<PackedCopy> copies[Count];
    for (size_t i = 0; i < Count; ++i) {
        View &x = *inputs[i];
        if (serves(x, call.device, out, use)) continue;
        copies[i] = std::make_unique<PackedCopy>(context, x, x.type, call.device);
        copies[i]->load();
        if (crosses(&x)) traffic.uploaded += copies[i]->bytes();
        x = copies[i]->view();
    }
    if (!crosses(&out)) {
        compute();
        call.progress.output_changed = true;
        if (uploads) context.gpu.synchronize();
        return;
    }
    PackedCopy result(context, out, out.type, call.device);
    if (use == Output::kUpdated) result.load(), traffic.uploaded += result.bytes();
    out = result.view();
    compute();
    call.progress.output_changed = true;
    result.store();
    traffic.downloaded += result.bytes();
}

} // namespace

void ArrayCall::run(const Map &given) {
    const auto compute = [&](const Map &map) {
        device == kHost ? cpu::map(map) : context.gpu.map(context.settings, map);
    };
    const auto is_ready = [&](const Term &term) {
        return !term.factor.on_device &&
               serves(term.array, device, given.out, Output::kMayBeAnInput);
    };
    outcome.method = device == kHost ? "loop" : "map";
    if (given.out.device == device && std::all_of(given.terms.begin(), given.terms.end(), is_ready))
        return compute(given);

    Map map = given;
    auto &[x, y, z] = map.terms;
    Temporary x_factor(context.gpu, context.settings, device),
        y_factor(context.gpu, context.settings, device);
    if (x.factor.on_device || y.factor.on_device) {
        const AddressRange span = map.out.span();
        const Matrix bytes{reinterpret_cast<void *>(span.begin), BLASGPU_TYPE_U8,
                           int64_t(span.bytes()), 1};
        x_factor.protect(x.factor, bytes), y_factor.protect(y.factor, bytes);
    }
    with_usable(*this, map.out, {&x.array, &y.array, &z.array}, Output::kMayBeAnInput,
                [&] { compute(map); });
}

void ArrayCall::run(ArrayProblem problem) {
    const auto *indexed = std::get_if<Indexed>(&problem);
    const Output use = indexed && indexed->is_put ? Output::kUpdated : Output::kApart;
    auto &[out, x, y] = operands_of(problem);
    with_usable(*this, out, {&x, &y}, use, [&] {
        if (device != kHost) return context.gpu.run(context.settings, problem);
        std::visit([](const auto &verb) { cpu::run(verb); }, problem);
    });
    outcome.method =
        device == kHost ? "loop" : std::visit([](const auto &verb) { return verb.kName; }, problem);
}

} // namespace blasgpu
