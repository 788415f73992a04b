// The entry points for sorting and searching.
#include "api/array_verb.hpp"
#include "dispatch/array_steps.hpp"

using namespace blasgpu;

namespace {

View checked_result(const blasgpu_view *given, const char *name, const View &x, blasgpu_type type) {
    if (!given) return {};
    const View result = checked_output(given, name);
    require_same_shape(result, name, x, "x");
    require_type(result, name, type);
    return result;
}

} // namespace

blasgpu_status blasgpu_sort(blasgpu_context *ctx, const blasgpu_view *x, int axis, int descending,
                            const blasgpu_view *values, const blasgpu_view *indices) {
    const char *function = __func__;
    return guarded(function, "ctx x axis descending values indices", [&] {
        const View given = checked_input(x, "x");
        require_real(given, "x");
        const int back = checked_axis(axis, given, "x");
        View sorted = checked_result(values, "values", given, given.type);
        Sort problem{{checked_result(indices, "indices", given, BLASGPU_TYPE_I64), given},
                     back,
                     !!descending};
        if (may_overlap(sorted, problem.out)) reject("indices overlaps values");
        run_verb(ctx, function,
                 {{{"x", &problem.x}, {"values", &sorted}, {"indices", &problem.out}}},
                 !sorted.data && !problem.out.data,
                 [&](ArrayCall &call) { sort(call, problem, sorted); });
    });
}

blasgpu_status blasgpu_search(blasgpu_context *ctx, const blasgpu_view *sorted,
                              const blasgpu_view *x, int after, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx sorted x after out", [&] {
        const View table = checked_input(sorted, "sorted"), wanted = checked_input(x, "x");
        Search problem{{checked_output(out, "out"), wanted, table}, !!after};
        require_rank(table, "sorted", 1), require_real(table, "sorted");
        require_type(wanted, "x", table.type), require_type(problem.out, "out", BLASGPU_TYPE_I64);
        require_broadcast(wanted, "x", problem.out);
        run_verb(ctx, function,
                 {{{"x", &problem.x}, {"sorted", &problem.y}, {"out", &problem.out}}},
                 !problem.out.data, [&](ArrayCall &call) { call.run(problem); });
    });
}
