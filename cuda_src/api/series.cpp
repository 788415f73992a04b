// The entry points that make ranges and random numbers.
#include "api/array_verb.hpp"

using namespace blasgpu;

namespace {

void fill(blasgpu_context *ctx, const char *function, const View &out, const Formula &formula) {
    Series problem{{out}, formula};
    run_verb(ctx, function, {{{"out", &problem.out}}}, !out.data,
             [&](ArrayCall &call) { call.run(problem); });
}

} // namespace

blasgpu_status blasgpu_range(blasgpu_context *ctx, double start, double step,
                             const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx start step out", [&] {
        fill(ctx, function, checked_output(out, "out"),
             {Formula::Kind::kRange, false, start, step, 0, 0});
    });
}

blasgpu_status blasgpu_random(blasgpu_context *ctx, blasgpu_distribution distribution,
                              uint64_t seed, uint64_t first, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx distribution seed first out", [&] {
        if (unsigned(distribution) > BLASGPU_NORMAL)
            reject("distribution is ", int(distribution),
                   ", but must be BLASGPU_UNIFORM (0) or BLASGPU_NORMAL (1)");
        const View values = checked_output(out, "out");
        const bool is_single = values.type == BLASGPU_TYPE_F32;
        if (!is_single && values.type != BLASGPU_TYPE_F64)
            reject("out has type ", int(values.type), ", but needs BLASGPU_TYPE_F32 or _F64");
        const auto kind =
            distribution == BLASGPU_NORMAL ? Formula::Kind::kNormal : Formula::Kind::kUniform;
        fill(ctx, function, values, {kind, is_single, 0, 0, seed, first});
    });
}
