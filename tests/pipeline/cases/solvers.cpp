// The solvers of cuda/ops on device operands, at sizes at which they cut.
#include "support/solver_call.hpp"

using simulated::gpu;
using simulated::seen;

namespace {

size_t workspace_of(const Context &context) {
    size_t bytes = 0;
    CHECK(blasgpu_workspace_size(context, &bytes) == BLASGPU_SUCCESS);
    return bytes;
}

void run(const Solver &solver, Random &random, const SolverWishes &wishes, const Context &context) {
    gpu.order = random.below(1000);
    SolverCall(solver, random, wishes).run(context);
    CHECK(context.path_has("cuda") && seen.transfers == 0);
}

// The largest triangle that one kernel takes.
int block_order(const Solver &solver) { return solver.type == BLASGPU_TYPE_COMPLEX_F64 ? 64 : 128; }

} // namespace

CASE(each_solver_takes_small_and_empty_matrices) {
    Random random(1);
    const Context context;
    for (const Solver &solver : kSolvers)
        for (int round = 0; round < 24; ++round) {
            SolverWishes wishes{round < 6 ? 0 : 1, round < 6 ? 2 : round < 20 ? 12 : 34};
            wishes.is_degenerate = round % 3 == 0;
            run(solver, random, wishes, context);
        }
}

CASE(each_solver_cuts_a_large_matrix) {
    Random random(2);
    const Context context;
    for (const Solver &solver : kSolvers)
        for (int round = 0; round < 2; ++round) {
            SolverWishes wishes{round ? block_order(solver) + 1 : 33, block_order(solver) + 12};
            wishes.arguments = {{"count", 2}};
            wishes.is_degenerate = random.one_in(3);
            run(solver, random, wishes, context);
            CHECK(context.path_has("blocked"));
        }
}

CASE(a_factorisation_recurs_beyond_its_panels) {
    Random random(3);
    const Context context;
    for (const auto &[name, order] : {std::pair{"sgesv", 400},
                                      {"zgesv", 260},
                                      {"sposv", 650},
                                      {"sgeqrf", 300},
                                      {"sorgqr", 270},
                                      {"sgetri", 260}})
        for (const int64_t layout : {BLASGPU_ROW_MAJOR, BLASGPU_COL_MAJOR}) {
            if (name[0] == 'z' && layout == BLASGPU_COL_MAJOR) continue;
            run(solver_named(name), random,
                {order, order + 20, {Where::kDevice}, {{"layout", layout}}}, context);
            CHECK(seen.gemm_kernels > 2);
        }
}

CASE(a_tall_strip_is_shared_out_on_any_gpu) {
    Random random(4);
    int in_clusters = 0, in_workspace = 0, in_grids = 0;
    for (const int major : {9, 8})
        for (const int shared_bytes : {227 << 10, 48 << 10, 20 << 10}) {
            gpu.properties.capability_major = major, gpu.properties.shared_bytes = shared_bytes;
            gpu.properties.multiprocessors = shared_bytes > 48 << 10 ? 132 : 2;
            const Context context;
            for (const char *name : {"sgetrf", "zgetrf", "dgeqrf", "cgeqrf", "dgels"}) {
                SolverWishes wishes;
                wishes.arguments = {{"m", random.between(520, 900)}, {"n", random.between(17, 37)}};
                run(solver_named(name), random, wishes, context);
                in_clusters += seen.strips_in_clusters, in_workspace += seen.strips_in_workspace;
                in_grids += seen.strips - seen.strips_in_clusters - seen.strips_in_workspace;
            }
        }
    CHECK(in_clusters > 0 && in_workspace > 0 && in_grids > 0);
}

CASE(a_batch_of_very_tall_matrices_goes_item_by_item) {
    Random random(5);
    const Context context;
    for (const int rows : {2048, 2049}) {
        run(solver_named("dgetrf_strided_batched"), random,
            {1, 1, {Where::kDevice}, {{"m", rows}, {"n", 3}, {"count", 3}}}, context);
        CHECK(seen.strips == (rows == 2048 ? 1 : 3));
    }
}

CASE(each_solver_works_within_a_small_memory_limit) {
    Random random(6);
    const Context context;
    for (const Solver &solver : kSolvers) {
        const bool needs_blocks = solver.takes("uplo") && !solver.takes("count");
        const int least = needs_blocks ? block_order(solver) + 1 : 40;
        SolverWishes wishes{least, least + 20};
        wishes.arguments = {{"count", 2}};
        wishes.is_degenerate = random.one_in(4);
        const int copied = solver.is({"solve"}) ? (least + 20) * (least + 20) : 0;
        const size_t limit = (random.pick({12, 24, 48}) * least + copied) * width_of(solver.type);
        context.set("memory_limit", limit);
        run(solver, random, wishes, context);
        CHECK(workspace_of(context) <= limit);
    }
}

CASE(a_batch_that_is_only_read_is_copied_some_items_at_a_time) {
    Random random(10);
    const Context context;
    constexpr size_t limit = 100 << 10;
    context.set("memory_limit", limit);
    for (int round = 0; round < 6; ++round) {
        SolverWishes wishes{33, 40, {Where::kDevice}, {{"count", 23}}};
        wishes.is_degenerate = round % 2;
        run(solver_named("dsolve_strided_batched"), random, wishes, context);
        CHECK(workspace_of(context) <= limit && seen.strips > 2 && seen.strips < 2 * 23);
    }
}

SLOW_CASE(a_large_update_is_cut_to_fit_a_memory_limit) {
    Random random(9);
    const Context context;
    constexpr size_t limit = 3 << 20;
    context.set("memory_limit", limit);
    for (const char *name : {"sgesv", "sposv"}) {
        run(solver_named(name), random, {2200, 2210}, context);
        CHECK(workspace_of(context) <= limit);
    }
}

CASE(a_solver_on_the_device_takes_overlaps_and_odd_addresses) {
    Random random(7);
    const Context context;
    for (const Solver &solver : kSolvers)
        for (int round = 0; round < 6; ++round) {
            SolverWishes wishes{1, round < 4 ? 10 : 40};
            wishes.is_misaligned = round % 2, wishes.output_overlaps_input = round % 3 < 2;
            run(solver, random, wishes, context);
        }
}

CASE(a_solver_with_no_room_for_its_workspace_changes_nothing) {
    Random random(8);
    const Context context;
    context.set("memory_limit", 64);
    for (const char *name :
         {"dgesv", "dsolve", "zposv", "sgetri", "dgeqrf", "cungqr", "sormqr", "dgels"}) {
        SolverCall call(solver_named(name), random, {40, 50});
        CHECK(call.attempt(context) == BLASGPU_ERROR_OUT_OF_MEMORY);
        CHECK(error_has("memory_limit") && error_has("the output is unchanged"));
    }
}
