// Every routine beside gemm: its views, its way through the pipeline, and its halves.
#include "gpu/system.hpp"
#include "support/routine_call.hpp"

using simulated::gpu;
using simulated::seen;

namespace {

const std::vector<Where> kAnywhere = {Where::kPageable, Where::kPageable, Where::kPinned,
                                      Where::kPartlyPinned, Where::kDevice};
// Halves stop at operands of 4 KB. This holds three of those, and scratch memory.
constexpr size_t kSmallLimit = 28 << 10;

bool makes_rotation(const Routine &routine) { return routine.kind.substr(0, 4) == "Make"; }
bool solves(const Routine &routine) { return routine.kind.substr(0, 5) == "Solve"; }

void vary_gpu(Random &random) {
    gpu.order = random.below(1000);
    gpu.packs_operands = random.one_in(2);
}

// Sizes at which one operand is a few times kSmallLimit.
Wishes beyond_the_limit(const Routine &routine, std::vector<Where> places) {
    const double elements = 2.0 * kSmallLimit / double(width_of(routine.type));
    const int size = int(routine.level == 1 ? elements : std::sqrt(elements));
    const bool is_band = routine.level == 2 && routine.name[2] == 'b';
    return {size * 2 / 3, size * (is_band ? 6 : routine.level == 2 ? 2 : 1), places};
}

void stream_every_routine(int level, int rounds) {
    gpu.grain.chunk_bytes = 2048, gpu.grain.piece_bytes = 1024, gpu.grain.direct_bytes = 3000;
    gpu.grain.tile_unit = gpu.grain.depth_unit = 8;
    Random random(level);
    const Context context;
    context.set("threads", 1);
    context.set("memory_limit", kSmallLimit);
    for (const Routine &routine : kRoutines) {
        if (routine.level != level || makes_rotation(routine)) continue;
        for (int streamed = 0, calls = 0; streamed < rounds; ++calls) {
            CHECK(calls < 20 * rounds);
            vary_gpu(random);
            RoutineCall(routine, random, beyond_the_limit(routine, kAnywhere)).run(context);
            streamed += context.path_has("(streamed)");
        }
    }
}

} // namespace

CASE(every_routine_takes_operands_from_anywhere) {
    Random random(1);
    const Context context;
    context.set("threads", 1);
    for (const Routine &routine : kRoutines) {
        for (int round = 0; round < 30 * routine.level; ++round) {
            vary_gpu(random);
            const std::vector<Where> places =
                round % 4 ? kAnywhere : std::vector{round % 8 ? Where::kPageable : Where::kDevice};
            RoutineCall(routine, random, {0, round % 5 ? 9 : 24, places}).run(context);
            CHECK(context.path_has("cuda") || makes_rotation(routine));
            CHECK(!context.path_has("(streamed)"));
            CHECK(context.transfer().uploaded_bytes == seen.uploaded);
            CHECK(context.transfer().downloaded_bytes == seen.downloaded);
        }
    }
}

THREADED_CASE(workers_share_the_operands_of_every_routine) {
    simulated::pretend_cores(3);
    Random random(2);
    const Context context;
    for (const Routine &routine : kRoutines) {
        if (routine.type != BLASGPU_TYPE_F64) continue;
        vary_gpu(random);
        const int size = routine.level == 1 ? 500 : 40;
        RoutineCall(routine, random, {size - 6, size}).run(context);
    }
}

CASE(level_1_is_streamed) { stream_every_routine(1, 4); }
CASE(level_2_is_streamed) { stream_every_routine(2, 6); }
CASE(level_3_is_streamed) { stream_every_routine(3, 6); }

CASE(device_operands_are_halved_when_scratch_memory_is_short) {
    Random random(3);
    const Context context;
    gpu.free_memory = 9000;
    for (const char *name : {"zhemm", "ztrmm", "zherk", "zher2k", "zgemmtr"}) {
        for (const int alpha : {2, 2, 2, 2, 0}) {
            if (alpha == 0 && name == std::string("zherk")) continue; // its alpha is on the host
            const Wishes wishes{36, 48, {Where::kDevice}, {{"alpha", alpha}}};
            RoutineCall(routine_named(name), random, wishes).run(context);
            CHECK(context.path_has("(low memory on the GPU)") && !context.path_has("(streamed)"));
            CHECK(seen.launches > 1 && seen.transfers == 0);
        }
    }
}

CASE(panels_of_columns_share_one_upload_of_the_square) {
    Random random(4);
    const Context context;
    context.set("threads", 1);
    for (const char *name : {"ssymm", "zhemm", "dtrmm", "ctrmm", "strsm", "ztrsm"}) {
        for (int round = 0; round < 24; ++round) {
            vary_gpu(random);
            // A panel has 32 columns, and the last may be too narrow to cross the link directly.
            const int cols = random.pick({33, 65, 70, 96});
            const bool on_left = random.one_in(2);
            const Where where = random.pick({Where::kPageable, Where::kPinned});
            Wishes wishes{1, 9, round % 2 ? kAnywhere : std::vector{where}};
            wishes.arguments = {{"side", on_left ? BLASGPU_LEFT : BLASGPU_RIGHT},
                                {on_left ? "n" : "m", cols},
                                {"alpha", 2},
                                {"beta", 0}};
            if (name[1] == 't') wishes.arguments.erase("beta");
            RoutineCall call(routine_named(name), random, wishes);
            call.run(context);
            if (round % 2) continue;
            CHECK(seen.launches == (cols + 31) / 32 && seen.downloaded == call.stored_bytes("b"));
            CHECK(seen.uploaded <= call.stored_bytes("b") + 9 * 9 * 16);
        }
    }
}

CASE(outputs_may_overlap_inputs) {
    gpu.grain.chunk_bytes = 2048, gpu.grain.piece_bytes = 1024;
    Random random(5);
    const Context roomy, tight;
    tight.set("memory_limit", kSmallLimit);
    for (const Context *context : {&roomy, &tight}) context->set("threads", 1);
    for (const Routine &routine : kRoutines) {
        // A solve would not be exact.
        if (makes_rotation(routine) || solves(routine)) continue;
        for (int round = 0; round < 8; ++round) {
            vary_gpu(random);
            RoutineCall(routine, random, {1, round ? 9 : 40, kAnywhere, {}, true}).run(roomy);
        }
        if (routine.type != BLASGPU_TYPE_COMPLEX_F64) continue;
        for (int round = 0; round < 3; ++round) {
            Wishes wishes = beyond_the_limit(routine, {Where::kPageable, Where::kPinned});
            wishes.inputs_overlap_output = true;
            RoutineCall(routine, random, wishes).run(tight);
        }
    }
}

CASE(a_device_scalar_within_the_output_is_read_once_for_all_parts) {
    gpu.grain.chunk_bytes = 2048, gpu.grain.piece_bytes = 1024;
    Random random(11);
    const Context context;
    context.set("threads", 1);
    context.set("memory_limit", kSmallLimit);
    for (const char *name : {"zaxpy", "saxpby_ex", "dgemv_ex", "zhemv", "zsymm", "zher2k",
                             "zgemmtr", "ztrmm", "zomatcopy"}) {
        int streamed = 0;
        for (int round = 0; round < 8; ++round) {
            vary_gpu(random);
            Wishes wishes = beyond_the_limit(routine_named(name), {Where::kPageable});
            wishes.arguments = {{"alpha", 2}, {"beta", -3}};
            wishes.scalars_in_device_output = true;
            RoutineCall(routine_named(name), random, wishes).run(context);
            streamed += context.path_has("(streamed)");
        }
        CHECK(streamed > 0);
    }
}

CASE(an_overlap_on_the_device_is_never_halved) {
    Random random(6);
    const Context context;
    context.set("memory_limit", kSmallLimit);
    RoutineCall call(routine_named("ztrmm"), random,
                     {40, 40, {Where::kDevice}, {{"alpha", 2}}, true});
    CHECK(call.attempt(context) == BLASGPU_ERROR_OUT_OF_MEMORY);
    CHECK(error_has("memory_limit") && error_has("the output is unchanged"));
}

CASE(pinned_operands_cross_the_link_directly_unless_a_mask_hides_some) {
    Random random(7);
    const Context context;
    const auto staged_bytes = [&](const char *name) {
        const Wishes wishes{20, 30, {Where::kPinned}, {{"alpha", 2}, {"incx", 1}, {"incy", 1}}};
        RoutineCall(routine_named(name), random, wishes).run(context);
        CHECK(seen.uploaded > 0);
        return context.transfer().staged_bytes;
    };
    for (const char *name : {"daxpy", "ddot", "dgemv", "dger", "dspmv", "dspr", "domatcopy"})
        CHECK(staged_bytes(name) == 0);
    for (const char *name : {"dsymv", "dgbmv", "dsyr", "dsyrk", "dtrsm"})
        CHECK(staged_bytes(name) > 0);
}

CASE(traffic_is_in_proportion_to_what_is_stored) {
    gpu.grain.chunk_bytes = 4096, gpu.grain.piece_bytes = 4096;
    Random random(8);
    const Context context;
    context.set("threads", 1);
    const auto check = [&](const char *name, int order, int width, double most_passes) {
        for (int round = 0; round < 4; ++round) {
            Wishes wishes{order, order};
            wishes.arguments = {{"k", width},
                                {"kl", width},
                                {"ku", width / 2},
                                {"alpha", 2},
                                {"layout", BLASGPU_ROW_MAJOR + round % 2},
                                {"uplo", BLASGPU_UPPER + round / 2}};
            RoutineCall call(routine_named(name), random, wishes);
            const size_t stored = call.stored_bytes(name[2] == 'p' ? "ap" : "a");
            for (const size_t limit : {size_t(1) << 30, std::max(stored / 12, kSmallLimit)}) {
                context.set("memory_limit", limit);
                call.refill();
                call.run(context);
                const bool fits = limit > stored;
                CHECK(context.path_has("(streamed)") != fits);
                CHECK(double(seen.uploaded) < (fits ? 1.15 : most_passes) * double(stored));
                CHECK(seen.downloaded < seen.uploaded && seen.launches < 300);
                size_t workspace = 0;
                CHECK(blasgpu_workspace_size(context, &workspace) == BLASGPU_SUCCESS);
                if (name[2] == 'p' || width == 16) CHECK(double(workspace) < 1.15 * double(stored));
            }
        }
    };
    for (const char *name : {"dgbmv", "dsbmv", "dtbmv", "dtbsv"}) check(name, 1000, 16, 1.7);
    for (const char *name : {"dgbmv", "dtbsv"}) check(name, 260, 200, 1.3);
    for (const char *name : {"dtrsv", "dsyr"}) check(name, 260, 0, 1.2);
    // A block of a packed matrix takes along what lies between its runs.
    for (const char *name : {"dtpmv", "dtpsv", "dspr"}) check(name, 260, 0, 4.5);
    // These visit each block beside the diagonal twice.
    check("dsymv", 260, 0, 2.2);
    for (const char *name : {"dspmv", "dspr2"}) check(name, 260, 0, 8);
}

CASE(auto_sends_only_large_level_3_to_the_gpu) {
    gpu.dry_run = true;
    const Context context;
    context.set("backend", "auto");
    Random random(9);
    for (const Routine &routine : kRoutines) {
        const bool has_product = routine.level == 3 && routine.kind != "MatrixCopy";
        if (!has_product && routine.type != BLASGPU_TYPE_COMPLEX_F64) continue;
        const int size = has_product ? 24 : routine.level == 1 ? 20000 : 150;
        RoutineCall(routine, random, {size, size}).run(context);
        CHECK(context.path_has("cpu") && seen.inquiries == 0);
    }

    constexpr int n = 1500;
    constexpr auto layout = BLASGPU_COL_MAJOR;
    std::vector<float> a(n * n), b(n * n), c(n * n);
    const auto runs_on = [&](const char *side, blasgpu_status status) {
        return status == BLASGPU_SUCCESS && context.path_has(side);
    };
    CHECK(runs_on("cpu", blasgpu_saxpy(context, n * n, 2, a.data(), 1, c.data(), 1)));
    CHECK(runs_on("cpu", blasgpu_sgemv(context, layout, BLASGPU_NO_TRANS, n, n, 2, a.data(), n,
                                       b.data(), 1, 3, c.data(), 1)));
    CHECK(runs_on("cuda", blasgpu_ssymm(context, layout, BLASGPU_LEFT, BLASGPU_LOWER, n, n, 2,
                                        a.data(), n, b.data(), n, 3, c.data(), n)));
    CHECK(runs_on("cuda", blasgpu_ssyrk(context, layout, BLASGPU_LOWER, BLASGPU_NO_TRANS, n, n, 2,
                                        a.data(), n, 3, c.data(), n)));
    CHECK(
        runs_on("cuda", blasgpu_strsm(context, layout, BLASGPU_RIGHT, BLASGPU_UPPER, BLASGPU_TRANS,
                                      BLASGPU_UNIT, n, n, 2, a.data(), n, b.data(), n)));
    // Without a product, a level-3 routine only scales.
    CHECK(runs_on("cpu", blasgpu_ssyrk(context, layout, BLASGPU_LOWER, BLASGPU_NO_TRANS, n, n, 0,
                                       a.data(), n, 3, c.data(), n)));
}

CASE(auto_sends_any_device_operand_to_the_gpu) {
    Random random(10);
    const Context context;
    context.set("backend", "auto");
    for (const Routine &routine : kRoutines) {
        const Wishes wishes{2, 5, {Where::kDevice}, {{"alpha", 2}, {"incx", 1}}};
        RoutineCall(routine, random, wishes).run(context);
        CHECK(context.path_has("cuda") && seen.launches == 1);
    }
}
