// Solvers with operands in host memory: how those cross the link, and how they are cut to fit.
#include <algorithm>

#include "gpu/memory.hpp"
#include "gpu/system.hpp"
#include "support/solver_call.hpp"

using simulated::gpu;
using simulated::seen;
using simulated::Site;

namespace {

const std::vector<Where> kAnywhere = {Where::kPageable, Where::kPageable, Where::kPinned,
                                      Where::kPartlyPinned, Where::kDevice};
// Just enough for the least parts.
constexpr size_t kSmallLimit = 40 << 10;

void use_large_chunks() { gpu.grain.chunk_bytes = 8192, gpu.grain.piece_bytes = 4096; }

// A matrix of the least size takes more than kSmallLimit, even as a triangle's whole square.
SolverWishes beyond_the_limit(const Solver &solver, const std::vector<Where> &places) {
    const int least = int(std::sqrt(kSmallLimit / width_of(solver.type))) + 2;
    SolverWishes wishes{least, least + 24, places, {{"count", 2}}, {{"a", Where::kPageable}}};
    if (solver.is({"ormqr"})) wishes.arguments["k"] = least;
    return wishes;
}

struct LimitedContext : Context {
    LimitedContext() { set("threads", 1), set("memory_limit", kSmallLimit); }
};

} // namespace

THREADED_CASE(each_solver_takes_operands_from_anywhere) {
    simulated::pretend_cores(4);
    Random random(1);
    const Context context;
    for (const Solver &solver : kSolvers)
        for (int round = 0; round < 8; ++round) {
            gpu.order = random.below(1000);
            SolverWishes wishes{round ? 1 : 0, round ? 14 : 2, kAnywhere};
            wishes.is_degenerate = random.one_in(3), wishes.is_misaligned = random.one_in(4);
            wishes.output_overlaps_input = random.one_in(4);
            SolverCall(solver, random, wishes).run(context);
            CHECK(context.path_has("cuda") && !context.path_has("streamed"));
            CHECK(context.transfer().uploaded_bytes == seen.uploaded);
            CHECK(context.transfer().downloaded_bytes == seen.downloaded);
        }
}

CASE(on_the_cpu_a_solver_reads_an_overwritten_input_as_it_was) {
    Random random(11);
    const Context context;
    context.set("backend", "cpu");
    for (const Solver &solver : kSolvers)
        for (int round = 0; round < 4 && !solver.inputs.substr(2).empty(); ++round) {
            SolverWishes wishes{1, round ? 8 : 40, {Where::kPageable}};
            wishes.output_overlaps_input = true;
            SolverCall(solver, random, wishes).run(context);
        }
}

CASE(a_solver_moves_each_operand_at_most_once_each_way) {
    use_large_chunks();
    Random random(2);
    const Context context;
    context.set("threads", 1);
    for (const Solver &solver : kSolvers) {
        if (solver.type != BLASGPU_TYPE_COMPLEX_F64) continue;
        for (const Where where : {Where::kPageable, Where::kPinned}) {
            // Runs of this length are padded on the GPU.
            SolverCall call(solver, random,
                            {65, 65, {where}, {{"count", 2}, {"k", 20}, {"nrhs", 2}}});
            call.run(context);
            double up = 0, down = 0;
            for (const char *name : {"a", "b", "tau", "ipiv", "info"}) {
                const std::string array = name;
                const bool is_triangle = array == "a" && solver.takes("uplo");
                const double bytes = double(call.bytes_of(name)) * (is_triangle ? 0.6 : 1);
                if (array == "a" && solver.is({"orgqr"}))
                    up += bytes * 20 / 65;
                else if (array == "a" || array == "b" || !solver.writes(name))
                    up += bytes;
                if (solver.writes(name) && (array != "info" || solver.can_fail())) down += bytes;
            }
            const double least_share = solver.takes("uplo") ? 0.8 : 1;
            CHECK(double(seen.uploaded) <= up && double(seen.uploaded) >= least_share * up);
            CHECK(double(seen.downloaded) <= down && double(seen.downloaded) >= least_share * down);
            if (where == Where::kPinned && !solver.takes("uplo"))
                CHECK(context.transfer().staged_bytes <=
                      call.bytes_of("ipiv") + call.bytes_of("tau") + call.bytes_of("info"));
        }
    }
}

CASE(a_large_lu_crosses_the_link_while_it_is_factored) {
    use_large_chunks();
    Random random(12);
    const Context context;
    context.set("threads", 1);
    for (const auto &[m, n] : {std::pair{270, 270}, {290, 260}, {258, 300}, {40, 700}, {700, 40}})
        for (const Where where : {Where::kPageable, Where::kPinned}) {
            gpu.order = random.below(1000);
            SolverCall call(solver_named("sgetrf"), random, {m, m, {where}, {{"m", m}, {"n", n}}});
            call.run(context);
            CHECK(seen.uploaded == call.bytes_of("a"));
            CHECK(seen.downloaded ==
                  call.bytes_of("a") + call.bytes_of("ipiv") + call.bytes_of("info"));
            if (std::min(m, n) > 256) CHECK(seen.strips_before_download < seen.strips);
        }
}

CASE(a_batch_of_small_triangles_crosses_the_link_in_few_transfers) {
    use_large_chunks();
    Random random(3);
    const Context context;
    for (int round = 0; round < 6; ++round) {
        SolverCall call(solver_named("dpotrf_strided_batched"), random,
                        {3, 5, {Where::kPageable}, {{"count", 200}}});
        call.run(context);
        CHECK(seen.transfers <= 2 * int(call.bytes_of("a") / 8192 + 2));
    }
}

CASE(each_solver_streams_a_matrix_that_does_not_fit) {
    use_large_chunks();
    Random random(4);
    const LimitedContext context;
    for (const Solver &solver : kSolvers)
        for (int round = 0; round < (solver.takes("count") ? 1 : 3); ++round) {
            gpu.order = random.below(1000);
            SolverWishes wishes = beyond_the_limit(solver, kAnywhere);
            wishes.is_degenerate = round == 1, wishes.is_misaligned = random.one_in(4);
            if (round == 2) wishes.output_overlaps_input = true, wishes.places = {Where::kPageable};
            SolverCall(solver, random, wishes).run(context);
            CHECK(context.path_has("cuda") && context.path_has(" blocked (streamed)"));
            CHECK(!context.path_has("low memory") &&
                  simulated::holdings().device_bytes <= kSmallLimit);
            CHECK(context.transfer().uploaded_bytes == seen.uploaded);
            CHECK(context.transfer().downloaded_bytes == seen.downloaded);
        }
}

CASE(right_hand_sides_and_batches_that_do_not_fit_go_in_pieces) {
    use_large_chunks();
    Random random(5);
    const LimitedContext context;
    for (const Solver &solver : kSolvers) {
        if (solver.type != BLASGPU_TYPE_COMPLEX_F64 ||
            !(solver.takes("nrhs") || solver.takes("count")))
            continue;
        for (const Where a : {Where::kDevice, Where::kPinned}) {
            SolverWishes wishes{8, 10, kAnywhere, {{"count", 90}}};
            wishes.arguments["nrhs"] = solver.takes("count") ? 4 : 400;
            wishes.place_of = {{"a", solver.takes("b") ? a : Where::kPageable},
                               {"b", Where::kPageable}};
            wishes.is_degenerate = random.one_in(2);
            SolverCall(solver, random, wishes).run(context);
            CHECK(context.path_has("(streamed)"));
        }
    }
}

CASE(a_full_gpu_streams_a_solver_and_says_so) {
    use_large_chunks();
    Random random(6);
    gpu.free_memory = kSmallLimit;
    const Context context;
    for (const char *name : {"dgesv", "zposv", "cgels"}) {
        SolverCall(solver_named(name), random,
                   beyond_the_limit(solver_named(name), {Where::kPageable}))
            .run(context);
        CHECK(context.path_has("(streamed) (low memory on the GPU)"));
    }
}

CASE(a_solver_that_cannot_be_cut_small_enough_changes_nothing) {
    use_large_chunks();
    Random random(7);
    const Context context;
    context.set("threads", 1);
    int refused = 0, streamed = 0;
    for (const char *name :
         {"zgetrf", "zgetrs", "zgetri", "zposv", "zgeqrf", "zungqr", "zunmqr", "zgels"})
        for (const size_t limit : {0, 20 << 10, 34 << 10, 48 << 10, 80 << 10}) {
            const Solver &solver = solver_named(name);
            SolverWishes wishes = beyond_the_limit(solver, {Where::kPageable});
            if (solver.takes("m"))
                wishes.arguments = {
                    {"m", 1200}, {"n", 5}, {"k", 5}, {"nrhs", 2}, {"side", BLASGPU_LEFT}};
            context.set("memory_limit", limit);
            if (SolverCall(solver, random, wishes).attempt(context) == BLASGPU_SUCCESS) {
                streamed += context.path_has("(streamed)");
                continue;
            }
            CHECK(error_has("memory_limit") && error_has("the output is unchanged"));
            ++refused;
        }
    CHECK(refused > 16 && streamed > 8);
}

CASE(auto_sends_only_solvers_that_repay_the_link_to_the_gpu) {
    use_large_chunks();
    Random random(8);
    const Context context;
    context.set("backend", "auto");
    for (const Solver &solver : kSolvers) {
        SolverCall call(solver, random, {1, 40, {Where::kPageable}, {{"count", 1}}});
        CHECK(blasgpu_set_gpu_only(context, true) == BLASGPU_SUCCESS);
        CHECK(call.attempt(context) == BLASGPU_ERROR_DECLINED && seen.inquiries == 0);
        CHECK(blasgpu_set_gpu_only(context, false) == BLASGPU_SUCCESS);
        call.run(context);
        CHECK(context.path_has("cpu") && seen.inquiries == 0);
    }
    const auto large = [&](const char *name, int width) {
        return SolverCall(solver_named(name), random,
                          {300, 300, {Where::kPageable}, {{"nrhs", width}}});
    };
    large("zgetrs", 1).run(context);
    CHECK(context.path_has("cpu") && seen.inquiries == 0);
    large("zpotrf", 0).run(context);
    CHECK(context.path_has("cuda"));

    // Parts as small as these would be slower than the CPU.
    context.set("memory_limit", kSmallLimit);
    large("zpotrf", 0).run(context);
    CHECK(context.path_has("cpu") && context.path_has("(low memory on the GPU)"));
}

CASE(a_solver_reports_its_progress_and_can_be_stopped) {
    use_large_chunks();
    Random random(9);
    struct Watch {
        std::vector<double> shares;
        double stop_at = 2;
    } watch;
    const auto note = [](double share, void *data) {
        Watch &watch = *static_cast<Watch *>(data);
        watch.shares.push_back(share);
        return int(share >= watch.stop_at);
    };
    const LimitedContext context;
    CHECK(blasgpu_set_progress(context, note, &watch, 0) == BLASGPU_SUCCESS);
    for (const char *name : {"zgesv", "zgetri", "zposv", "zgels"}) {
        SolverCall call(solver_named(name), random,
                        beyond_the_limit(solver_named(name), {Where::kPageable}));
        watch = {};
        call.run(context);
        CHECK(std::is_sorted(watch.shares.begin(), watch.shares.end()) && watch.shares.back() == 1);
        CHECK(std::count_if(watch.shares.begin(), watch.shares.end(),
                            [](double share) { return share > 0.1 && share < 0.95; }) > 1);
        call.refill();
        watch = {{}, 0.5};
        CHECK(call.attempt(context) == BLASGPU_ERROR_INTERRUPTED &&
              blasgpu_last_error_changed_output());
    }
}

CASE(a_solver_survives_a_failure_at_any_point) {
    use_large_chunks();
    Random random(10);
    const LimitedContext context;
    for (const char *name :
         {"zgesv", "zsolve", "zgetrs", "zgetri", "zposv", "zgels", "zgesv_strided_batched"})
        for (const bool is_streamed : {false, true}) {
            const Solver &solver = solver_named(name);
            SolverCall call(solver, random,
                            is_streamed ? beyond_the_limit(solver, {Where::kPageable})
                                        : SolverWishes{33, 35, kAnywhere, {{"count", 1}}});
            for (const Site site : {Site::kReserve, Site::kCopy, Site::kLaunch, Site::kKernel,
                                    Site::kMark, Site::kNew}) {
                int failures = 0;
                for (int after = 0; after < 200; after += 1 + after * (is_streamed ? 4 : 1)) {
                    call.refill();
                    call.fault = {site, after,
                                  site == Site::kReserve ? BLASGPU_ERROR_OUT_OF_MEMORY
                                                         : BLASGPU_ERROR_DEVICE,
                                  true};
                    const blasgpu_status status = call.attempt(context);
                    if (!call.fault.struck) break;
                    CHECK(status != BLASGPU_SUCCESS);
                    ++failures;
                }
                CHECK(failures > 0 || site == Site::kNew);
            }
            call.refill();
            call.fault = {};
            call.run(context);
        }
}
