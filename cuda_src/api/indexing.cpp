// The entry points that take, put and find by indices.
#include "api/array_verb.hpp"
#include "dispatch/array_steps.hpp"

using namespace blasgpu;

namespace {

// `source` is what the caller names x.
void run_indexed(blasgpu_context *ctx, const char *function, bool is_put, const blasgpu_view *x,
                 const char *source, int axis, const blasgpu_view *indices, int promises,
                 const blasgpu_view *out) {
    const View from = checked_input(x, source), chooser = checked_input(indices, "indices");
    const View to = checked_output(out, "out");
    if (promises & ~(BLASGPU_INDICES_IN_RANGE | BLASGPU_INDICES_DISTINCT))
        reject("promises is ", promises, ", but must be made of the BLASGPU_INDICES_* flags");
    const int back = checked_axis(axis, to, "out");
    require_type(from, source, to.type), require_type(chooser, "indices", BLASGPU_TYPE_I64);
    require_rank(chooser, "indices", to.rank);
    if (!is_put) require_rank(from, source, to.rank);

    // The shapes to which the indices and the source broadcast.
    OwnedView shape(to, to.rank);
    for (int i = 0; i < to.rank; ++i) shape.set_axis(i, to.length(i), 0);
    if (is_put) shape.set_axis(back, chooser.length(back), 0);
    require_broadcast(chooser, "indices", shape);
    const bool moves_nothing = shape.empty();
    if (!moves_nothing && !shape.is_addressable())
        reject("indices choose too many elements to count");
    if (!is_put) shape.set_axis(back, from.length(back), 0);
    require_broadcast(from, source, shape);

    Indexed problem{{to, from, chooser}, back, is_put, (promises & BLASGPU_INDICES_DISTINCT) != 0};
    run_verb(ctx, function,
             {{{"indices", &problem.y}, {source, &problem.x}, {"out", &problem.out}}},
             moves_nothing, [&](ArrayCall &call) {
                 if (!(promises & BLASGPU_INDICES_IN_RANGE)) check_indices(call, problem);
                 if (to.data) take_or_put(call, problem);
             });
}

} // namespace

blasgpu_status blasgpu_take(blasgpu_context *ctx, const blasgpu_view *x, int axis,
                            const blasgpu_view *indices, int promises, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx x axis indices promises out", [&] {
        run_indexed(ctx, function, false, x, "x", axis, indices, promises, out);
    });
}

blasgpu_status blasgpu_put(blasgpu_context *ctx, const blasgpu_view *values, int axis,
                           const blasgpu_view *indices, int promises, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx values axis indices promises out", [&] {
        run_indexed(ctx, function, true, values, "values", axis, indices, promises, out);
    });
}

blasgpu_status blasgpu_find(blasgpu_context *ctx, const blasgpu_view *x, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx x out", [&] {
        View given = checked_input(x, "x"), places = checked_output(out, "out");
        require_rank(places, "out", 1), require_type(places, "out", BLASGPU_TYPE_I64);
        run_verb(ctx, function, {{{"x", &given}, {"out", &places}}}, !places.data,
                 [&](ArrayCall &call) { find(call, given, places); });
    });
}
