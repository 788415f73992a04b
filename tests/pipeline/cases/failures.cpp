// Every point at which a call can fail. `attempt` checks the result or the error each time.
#include "gpu/memory.hpp"
#include "support/product.hpp"
#include "support/routine_call.hpp"

using simulated::Site;

namespace {

constexpr Storage kPinned{Where::kPinned}, kOnDevice{Where::kDevice};

struct Endings {
    int recovered = 0, unchanged = 0, overwritten = 0;
};

// Returns false when the call makes too few calls at the site for the fault to strike.
template <class Call>
bool try_fault(const Context &context, Call &call, simulated::Fault fault, Endings &endings) {
    CHECK(blasgpu_release_workspace(context) == BLASGPU_SUCCESS);
    const simulated::Holdings before = simulated::holdings();
    const long allocations = simulated::live_allocations();

    call.refill();
    call.fault = fault;
    const blasgpu_status status = call.attempt(context);
    const bool struck = call.fault.struck;
    call.fault = {};
    if (status == BLASGPU_SUCCESS) {
        CHECK(!struck || fault.status == BLASGPU_ERROR_OUT_OF_MEMORY);
        endings.recovered += struck;
    } else {
        CHECK(struck && status == fault.status);
        CHECK(error_has("injected") || error_has("memory"));
        ++(blasgpu_last_error_changed_output() ? endings.overwritten : endings.unchanged);
    }
    if (struck && fault.site == Site::kPin && fault.lasts)
        CHECK(!simulated::is_mapped(seen.offered_for_pinning));

    call.refill();
    call.run(context);
    CHECK(blasgpu_release_workspace(context) == BLASGPU_SUCCESS);
    CHECK(simulated::holdings().device_bytes == before.device_bytes);
    CHECK(simulated::holdings().pinned_bytes == before.pinned_bytes);
    CHECK(simulated::live_allocations() == allocations);
    return struck;
}

template <class Call>
Endings sweep(const Context &context, Call call, std::initializer_list<Site> sites) {
    call.run(context);
    Endings endings;
    for (const Site site : sites) {
        bool struck = true;
        for (int after = 0; struck; ++after) {
            struck = false;
            for (const blasgpu_status status :
                 {BLASGPU_ERROR_OUT_OF_MEMORY, BLASGPU_ERROR_DEVICE}) {
                for (const bool lasts : {false, true}) {
                    const bool is_memory = status == BLASGPU_ERROR_OUT_OF_MEMORY;
                    if (!is_memory && (site == Site::kNew || !lasts)) continue;
                    trying = "site " + std::to_string(int(site)) + " after " +
                             std::to_string(after) + " status " + std::to_string(status) +
                             (lasts ? " lasting" : " once");
                    ++gpu.order;
                    struck |= try_fault(context, call, {site, after, status, lasts}, endings);
                }
            }
        }
    }
    return endings;
}

template <class Call>
void sweep_everything(Call call, size_t limit, int threads) {
    simulated::pretend_cores(threads);
    const Context context;
    context.set("memory_limit", limit);
    const Endings endings = sweep(context, call,
                                  {Site::kReserve, Site::kPool, Site::kPin, Site::kCopy,
                                   Site::kLaunch, Site::kCombine, Site::kMark, Site::kNew});
    CHECK(endings.unchanged > 0 && endings.overwritten > 0);
}

} // namespace

THREADED_CASE(failures_with_pageable_operands) {
    sweep_everything(Product({10, 12, 9}), 1 << 20, 2);
}

CASE(failures_with_pinned_operands) {
    sweep_everything(Product({10, 12, 9}, kPinned, kPinned, kPinned), 1 << 20, 1);
}

CASE(failures_with_the_output_on_the_device) {
    sweep_everything(Product({10, 12, 9}, {}, {}, kOnDevice), 1 << 20, 1);
    sweep_everything(Product({10, 12, 9}, {}, {}, {Where::kDevice, BLASGPU_TYPE_F64}), 1 << 20, 1);
}

CASE(failures_with_a_bias_and_scalars_that_are_copied) {
    Product product({10, 12, 9}, {}, {}, kOnDevice);
    product.add_bias(true);
    product.scalars_in_d = true;
    sweep_everything(product, 1 << 20, 1);
}

CASE(failures_while_k_is_cut) {
    for (const Storage &output : {Storage{}, kOnDevice}) {
        sweep_everything(Product({12, 8, 32}, {}, {}, output), 2600, 1);
        CHECK(seen.tile_depth < seen.k);
    }
}

CASE(failures_while_the_output_overlaps_an_input) {
    const Operand a(12, 12), b(12, 12);
    sweep_everything(Product(a, b, a, a), 1 << 20, 1);
}

THREADED_CASE(failures_in_a_batch_of_groups) {
    sweep_everything(Product({3, 4, 2, 24}, {}, kShared), 2600, 2);
    CHECK(seen.tile_items > 1 && seen.launches > 1);
}

CASE(failures_in_a_batch_of_tiled_items) {
    sweep_everything(Product({8, 12, 8, 2}), 1800, 1);
    CHECK(seen.launches > 2);
}

CASE(failures_in_a_batch_that_overwrites_an_input) {
    const Operand a(4, 4, {}, 12), b(4, 4, {}, 12);
    sweep_everything(Product(a, b, a, a), 4000, 1);
}

CASE(failures_while_k_is_cut_in_half_precision) {
    const Storage halves{Where::kPageable, BLASGPU_TYPE_F16};
    Product product({12, 8, 64}, halves, halves, halves);
    product.compute_type = BLASGPU_TYPE_F16;
    sweep_everything(product, 2400, 1);
    CHECK(seen.tile_depth < seen.k);
}

CASE(a_call_makes_do_with_less_pinned_memory) {
    gpu.grain.chunk_bytes = 2 << 20; // each chunk is pinned by itself
    const Context context;
    const Endings endings = sweep(context, Product({10, 12, 9}), {Site::kPin});
    CHECK(endings.recovered > 0 && endings.unchanged > 0 && endings.overwritten == 0);
}

CASE(a_call_makes_do_with_the_free_memory) {
    gpu.free_memory = 6000;
    const Context context;
    const Endings endings = sweep(context, Product({30, 30, 30}), {Site::kFreeMemory});
    CHECK(endings.unchanged > 0 && endings.overwritten == 0);
    CHECK(context.path_has("(streamed) (low memory on the GPU)"));
}

CASE(too_little_memory_names_the_least_that_serves) {
    const Context context;
    Product product({30, 30, 30});
    context.set("memory_limit", 100);
    CHECK(product.attempt(context) == BLASGPU_ERROR_OUT_OF_MEMORY && error_has("memory_limit"));
    CHECK(error_has("at least "));
    const size_t least = std::stoul(std::strstr(blasgpu_last_error(), "at least ") + 9);
    context.set("memory_limit", least - 1);
    CHECK(product.attempt(context) == BLASGPU_ERROR_OUT_OF_MEMORY);
    context.set("memory_limit", least);
    product.run(context);

    context.set("memory_limit", "none");
    gpu.free_memory = 100;
    CHECK(product.attempt(context) == BLASGPU_ERROR_OUT_OF_MEMORY);
    CHECK(error_has("out of memory on the GPU") && !blasgpu_last_error_changed_output());
}

CASE(auto_turns_to_the_cpu_only_while_the_output_is_unchanged) {
    gpu.grain = {};
    gpu.grain.chunk_bytes = 256 << 10;
    gpu.link_rate = gpu.properties.link_rate, gpu.multiply_add_rate = 1e13;
    const Context context;
    context.set("backend", "auto");
    Product product({320, 320, 320});
    Endings endings;
    for (int after = 0; after == 0 || product.fault.struck; ++after) {
        trying = "copy " + std::to_string(after);
        product.refill();
        product.fault = {Site::kCopy, after, BLASGPU_ERROR_OUT_OF_MEMORY};
        if (product.attempt(context) != BLASGPU_SUCCESS) {
            CHECK(blasgpu_last_error_changed_output());
            ++endings.overwritten;
        } else if (product.fault.struck) {
            CHECK(context.path_has("cpu sgemm openblas (low memory on the GPU)"));
            ++endings.recovered;
        }
    }
    CHECK(endings.recovered > 0 && endings.overwritten > 0 && context.path_has("cuda"));

    // A broken GPU is no shortage, and the caller must hear of it.
    product.fault = {Site::kCopy, 0, BLASGPU_ERROR_DEVICE};
    CHECK(product.attempt(context) == BLASGPU_ERROR_DEVICE);
}

CASE(failures_in_a_routine_that_fits) {
    Random random(1);
    for (const Where where : {Where::kPageable, Where::kPinned}) {
        Wishes wishes{4, 4, {where}, {{"side", BLASGPU_LEFT}, {"n", 40}, {"k", 1}, {"alpha", 2}}};
        for (const char *name : {"dswap", "dsbmv", "strsm", "daxpy_dot"})
            sweep_everything(RoutineCall(routine_named(name), random, wishes), 1 << 20, 1);
    }
}

CASE(failures_between_the_kernels_of_a_call_on_the_device) {
    Random random(6);
    const Context context;
    const Wishes wishes{
        3, 3, {Where::kDevice}, {{"side", BLASGPU_LEFT}, {"m", 70}, {"alpha", 2}, {"beta", 2}}};
    for (const char *name : {"ztrsm", "cher2k", "strmm"}) {
        const RoutineCall call(routine_named(name), random, wishes);
        CHECK(sweep(context, call, {Site::kKernel}).overwritten > 0);
    }
    const Product converted({10, 12, 9}, kOnDevice, kOnDevice, {Where::kDevice, BLASGPU_TYPE_F64});
    CHECK(sweep(context, converted, {Site::kKernel}).overwritten > 0);
}

// A shortage after some panels are done must not start the whole again in halves.
CASE(failures_between_panels_that_could_be_halved) {
    Random random(2);
    gpu.grain.chunk_bytes = gpu.grain.piece_bytes = gpu.grain.direct_bytes = 4096;
    const Wishes wishes{
        4, 4, {Where::kPageable}, {{"side", BLASGPU_LEFT}, {"n", 70}, {"alpha", 2}, {"beta", -3}}};
    sweep_everything(RoutineCall(routine_named("zhemm"), random, wishes), 1 << 20, 1);
}

CASE(failures_in_a_routine_that_is_halved) {
    Random random(3);
    gpu.grain.chunk_bytes = gpu.grain.piece_bytes = 8192;
    gpu.grain.tile_unit = gpu.grain.depth_unit = 16;
    Wishes wishes{700, 700, {Where::kPageable}, {{"incx", 1}, {"incy", 1}, {"alpha", 2}}};
    for (const char *name : {"zaxpy", "zdotc"})
        sweep_everything(RoutineCall(routine_named(name), random, wishes), 18 << 10, 1);
    wishes.arguments.insert({{"side", BLASGPU_LEFT}, {"m", 36}, {"n", 3}});
    sweep_everything(RoutineCall(routine_named("ztrsm"), random, wishes), 18 << 10, 1);
}

CASE(auto_gives_a_routine_to_the_cpu_only_while_the_output_is_unchanged) {
    gpu.grain = {};
    gpu.grain.tile_unit = 32;
    const Context context;
    context.set("backend", "auto");
    Random random(4);
    const Wishes wishes{
        0,
        0,
        {Where::kPageable},
        {{"side", BLASGPU_LEFT}, {"m", 250}, {"n", 300}, {"alpha", 2}, {"beta", 2}}};
    RoutineCall call(routine_named("chemm"), random, wishes);
    for (const Site site : {Site::kPin, Site::kReserve, Site::kCopy, Site::kLaunch}) {
        call.refill();
        call.fault = {site, 0, BLASGPU_ERROR_OUT_OF_MEMORY, true};
        call.run(context);
        CHECK(call.fault.struck && context.path_has("cpu chemm openblas (low memory on the GPU)"));
    }
    call.refill();
    call.fault = {Site::kCopy, 0, BLASGPU_ERROR_DEVICE};
    CHECK(call.attempt(context) == BLASGPU_ERROR_DEVICE && !blasgpu_last_error_changed_output());

    // With an eager GPU and a lone thread, the first panel is back before the second is launched.
    context.set("threads", 1);
    call.fault = {Site::kLaunch, 1, BLASGPU_ERROR_OUT_OF_MEMORY};
    CHECK(call.attempt(context) == BLASGPU_ERROR_OUT_OF_MEMORY);
    CHECK(blasgpu_last_error_changed_output());
}

CASE(failures_in_the_temporaries_of_the_cpu) {
    const Context cpu;
    cpu.set("backend", "cpu");
    const auto fails_cleanly = [&](auto call) {
        const Endings endings = sweep(cpu, call, {Site::kNew});
        return endings.unchanged > 0 && endings.overwritten == 0;
    };
    const Storage halves{Where::kPageable, BLASGPU_TYPE_F16};
    Product converted({5, 6, 7}, {}, halves, halves);
    converted.compute_type = BLASGPU_TYPE_F16;
    CHECK(fails_cleanly(converted));
    const Operand a(6, 6), b(6, 6);
    CHECK(fails_cleanly(Product(a, b, a, a)));

    Random random(5);
    Wishes overlapping{9, 9, {Where::kPageable}, {{"alpha", 2}, {"incx", 2}, {"incy", 1}}, true};
    for (const char *name : {"zaxpy", "dgemv", "csyr", "ssymm"})
        CHECK(fails_cleanly(RoutineCall(routine_named(name), random, overlapping)));
}
