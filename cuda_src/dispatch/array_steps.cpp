#include "dispatch/array_steps.hpp"

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "dispatch/packed_copy.hpp"

namespace blasgpu {
namespace {

constexpr int64_t kAdjacent = 1;

// An array of the call's own, in C order, whose elements are not set.
struct Scratch : PackedCopy {
    Scratch(ArrayCall &call, const View &like, blasgpu_type type)
        : PackedCopy(call.context, like, type, call.device, Form::kPlain) {}
};

// Runs a step that writes nothing of the caller's.
template <class Problem>
void prepare(ArrayCall &call, const Problem &problem) {
    const bool was_changed = call.progress.output_changed;
    call.run(problem);
    call.progress.output_changed = was_changed;
}

View vector_at(const View &first, const int64_t &length) {
    return {first.data, first.type, false, 1, &length, &kAdjacent, first.device};
}

int64_t extreme_of(ArrayCall &call, blasgpu_reduction op, const View &indices) {
    int64_t found = 0;
    ArrayCall beside{call.context, indices.device, call.progress};
    prepare(beside, ArrayProblem(Reduction{{{&found, BLASGPU_TYPE_I64}, indices}, op}));
    return found;
}

} // namespace

// The mask has one flag for each diagonal, and its strides make a matrix of those.
void copy_triangle(ArrayCall &call, bool is_upper, int64_t diagonal, const View &x,
                   const View &out) {
    const int64_t shape[] = {out.length(1), out.length(0)}, strides[] = {-1, 1};
    const int64_t count = shape[0] + shape[1] - 1, main = shape[0] - 1;
    const Scratch flags(call, vector_at({}, count), BLASGPU_TYPE_BOOL);
    const int64_t last = std::clamp(diagonal, -shape[0], shape[1]) + main;
    const int64_t before = std::clamp<int64_t>(last + !is_upper, 0, count), after = count - before;
    View mask = flags.view();
    if (before > 0) prepare(call, Map::filling(vector_at(mask, before), !is_upper));
    mask.data = flags.view().at(before);
    if (after > 0) prepare(call, Map::filling(vector_at(mask, after), is_upper));
    mask.data = flags.view().at(main), mask.rank = 2, mask.shape = shape, mask.strides = strides;
    call.run(Map{BLASGPU_MASK, out, {Term{{1}, x}, Term{{1}, mask}}});
}

void sort(ArrayCall &call, Sort problem, const View &values) {
    if (!values.data) return call.run(problem);
    // The caller's indices serve only if writing them leaves x as it is.
    const View wanted = problem.out;
    std::optional<Scratch> own;
    if (wanted.data && wanted.device == call.device && !may_overlap(wanted, problem.x))
        call.run(problem);
    else
        problem.out = own.emplace(call, problem.x, BLASGPU_TYPE_I64).view(), prepare(call, problem);
    const char *method = call.outcome.method;
    call.run(Indexed{{values, problem.x, problem.out}, problem.back, false, true});
    if (own && wanted.data) call.run(Map::assignment(wanted, problem.out));
    call.outcome.method = method;
}

void check_indices(ArrayCall &call, const Indexed &problem) {
    if (call.device != kHost) {
        call.context.gpu.refuse_if_capturing("a check of indices");
        if (problem.y.on_host()) call.context.gpu.synchronize(); // they may be pinned
    }
    const int64_t length = problem.chosen().length(problem.back);
    for (const blasgpu_reduction op : {BLASGPU_LARGEST, BLASGPU_SMALLEST})
        if (const int64_t index = extreme_of(call, op, problem.y); index_within(index, length) < 0)
            reject("indices holds ", index, ", which is out of range for an axis of length ",
                   length);
}

void take_or_put(ArrayCall &call, Indexed problem) {
    View &x = problem.x;
    if (!x.data) return call.run(Map::filling(problem.out, 0));
    // Elements move as bits. A number goes by value, as a graph can record.
    const bool is_number = x.rank == 0 && x.on_host() && call.device != kHost;
    std::optional<Scratch> plain;
    if (is_number || x.conjugated) {
        const View &copy = plain.emplace(call, x, x.type).view();
        prepare(call, Map{BLASGPU_COPY, copy, {is_number ? Term::number(x) : Term{{1}, x}}});
        x = copy;
    }
    call.run(problem);
}

void find(ArrayCall &call, const View &x, const View &out) {
    if (!x.data) return call.run(Map::filling(out, -1));
    View flags = x;
    std::optional<Scratch> own;
    if (x.type != BLASGPU_TYPE_BOOL || !x.is_packed()) {
        flags = own.emplace(call, x, BLASGPU_TYPE_BOOL).view();
        prepare(call, Map::assignment(flags, x));
    }
    const int64_t count = x.elements();
    call.run(Find{{out, vector_at(flags, count)}});
}

} // namespace blasgpu
