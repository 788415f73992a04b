// The blocked algorithms of cuda/ops, at sizes at which they cut.
#include <cmath>

#include "support/routine_call.hpp"

using simulated::gpu;
using simulated::seen;

namespace {

// The structured matrix has this order, on either side of a general one of this width.
void run_with_order(const char *name, int order, int width, Random &random, const Context &context,
                    std::map<std::string, int64_t> arguments) {
    gpu.order = random.below(1000);
    const bool on_left = random.one_in(2);
    arguments.insert({{"side", on_left ? BLASGPU_LEFT : BLASGPU_RIGHT},
                      {on_left ? "m" : "n", order},
                      {on_left ? "n" : "m", width}});
    RoutineCall(routine_named(name), random, {1, 1, {Where::kDevice}, arguments}).run(context);
}

} // namespace

CASE(a_large_solve_is_small_ones_and_products) {
    Random random(1);
    const Context context;
    for (const char *name : {"strsm", "dtrsm", "ctrsm", "ztrsm"}) {
        for (int round = 0; round < 8; ++round) {
            const int order = random.between(130, 300) / (name[0] == 'z' ? 2 : 1);
            const int alpha = round == 0 ? 0 : random.pick({1, 2, -3});
            run_with_order(name, order, random.between(1, 5), random, context, {{"alpha", alpha}});
            if (alpha != 0)
                CHECK(seen.block_solves > 1 && seen.gemm_kernels == seen.block_solves - 1);
        }
    }
}

CASE(a_thin_product_spells_out_only_the_blocks_on_the_diagonal) {
    constexpr int order = 2049;
    Random random(2);
    const Context context;
    for (const char *name : {"ssymm", "strmm"}) {
        run_with_order(name, order, 2, random, context, {{"alpha", 2}});
        size_t workspace = 0;
        CHECK(blasgpu_workspace_size(context, &workspace) == BLASGPU_SUCCESS);
        CHECK(seen.gemm_kernels > 2 && workspace < sizeof(float) * order * order / 2);
    }
}

CASE(an_infinity_does_not_meet_the_zeros_of_a_triangle) {
    const Context context;
    const float lower[] = {1, 2, NAN, 3};
    for (const char *accuracy : {"standard", "strict"}) { // in place, and through GEMM
        CHECK(blasgpu_set_option(context, "accuracy", accuracy) == BLASGPU_SUCCESS);
        float b[] = {5, INFINITY};
        CHECK(blasgpu_strmm(context, BLASGPU_COL_MAJOR, BLASGPU_LEFT, BLASGPU_LOWER,
                            BLASGPU_NO_TRANS, BLASGPU_NON_UNIT, 2, 1, 2, lower, 2, b,
                            2) == BLASGPU_SUCCESS);
        CHECK(context.path_has("cuda") && b[0] == 10 && b[1] == INFINITY);
    }
}
