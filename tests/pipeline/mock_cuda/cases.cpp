// Machines that we do not have: WSL2, and GPUs that the driver lists but that cannot run.
#include "gpu/memory.hpp"
#include "mock_cuda/machine.hpp"
#include "support/product.hpp"
#include "support/solver_call.hpp"

using mock::machine;

namespace {

// Large enough for auto to choose a GPU.
void multiply_ones(const Context &context, const char *path) {
    constexpr int n = 448;
    const std::vector<float> a(n * n, 1), b(n * n, 1);
    std::vector<float> c(n * n, 1);
    CHECK(blasgpu_sgemm(context, BLASGPU_COL_MAJOR, BLASGPU_TRANS, BLASGPU_NO_TRANS, n, n, n, 1,
                        a.data(), n, b.data(), n, 2, c.data(), n) == BLASGPU_SUCCESS);
    CHECK(c == std::vector<float>(n * n, n + 2));
    CHECK(context.path_has(path));
}

struct AutoContext : Context {
    AutoContext() { set("backend", "auto"); }

    blasgpu_info info() const {
        blasgpu_info facts{sizeof facts, "", "", "", 0};
        CHECK(blasgpu_get_info(*this, &facts) == BLASGPU_SUCCESS);
        return facts;
    }
    bool allocates_on_gpu() const {
        void *memory = nullptr;
        CHECK(blasgpu_malloc(*this, &memory, 64) == BLASGPU_SUCCESS);
        const bool on_gpu = simulated::is_device_address(memory);
        CHECK(blasgpu_free(*this, memory) == BLASGPU_SUCCESS);
        return on_gpu;
    }
};

bool has(const char *text, const char *part) { return text && std::strstr(text, part); }

void check_that_the_cpu_serves(const char *cause) {
    const AutoContext context;
    multiply_ones(context, "cpu sgemm");
    CHECK(has(blasgpu_take_warning(), cause));
    multiply_ones(context, "cpu sgemm");
    CHECK(!context.allocates_on_gpu() && !blasgpu_take_warning());
    CHECK(has(context.info().backend, "cpu") && has(context.info().gpu_problem, cause));

    CHECK(Product({4, 4, 4}).call(Context()) != BLASGPU_SUCCESS && error_has(cause));
}

void check_products_under_wsl2() {
    machine.pinned_shift = uintptr_t(1) << 52;
    const AutoContext automatic;
    multiply_ones(automatic, "cuda sgemm");
    const int registrations = machine.registrations;
    multiply_ones(automatic, "cuda sgemm");
    CHECK(machine.registrations == registrations && !blasgpu_take_warning());

    const Context context;
    for (const blasgpu_type type : {BLASGPU_TYPE_F32, BLASGPU_TYPE_F64}) {
        Product({70, 9, 70}, {Where::kPinned, type}, {Where::kPinned, type}, {Where::kPinned, type})
            .run(context);
        CHECK(context.transfer().staged_bytes == 0);
    }
    CHECK(machine.launches_on_host_memory > 0);
    Product({70, 9, 70}, {Where::kPartlyPinned}).run(context);
    CHECK(context.transfer().staged_bytes ==
          context.transfer().uploaded_bytes + context.transfer().downloaded_bytes);
}

} // namespace

CASE(under_wsl2_every_call_reaches_the_gpu) { check_products_under_wsl2(); }

CASE(under_wsl2_a_range_may_start_at_either_address) {
    machine.shifts_range_start = true;
    check_products_under_wsl2();
}

CASE(the_cpu_serves_for_a_gpu_with_no_kernel_image) {
    machine.gpus = {{87, cudaSuccess, cudaErrorNoKernelImageForDevice}};
    check_that_the_cpu_serves("no kernel image");
}

CASE(the_cpu_serves_for_a_driver_older_than_the_ptx) {
    machine.gpus = {{130, cudaSuccess, cudaErrorUnsupportedPtxVersion}};
    check_that_the_cpu_serves("unsupported PTX");
}

CASE(the_cpu_serves_for_a_gpu_that_another_process_holds) {
    machine.gpus = {{80, cudaErrorDevicesUnavailable}};
    check_that_the_cpu_serves("busy or unavailable");
}

CASE(arrays_stay_on_the_host_if_they_are_the_first_to_need_such_a_gpu) {
    machine.gpus = {{87, cudaSuccess, cudaErrorNoKernelImageForDevice}};
    CHECK(!AutoContext().allocates_on_gpu() && has(blasgpu_take_warning(), "no kernel image"));
}

CASE(another_gpu_serves_unless_the_unusable_one_was_named) {
    machine.gpus = {{80, cudaErrorDevicesUnavailable}, {61}, {86}};
    const AutoContext context;
    CHECK(context.allocates_on_gpu() && machine.gpus[2].was_started && !blasgpu_take_warning());
    CHECK(has(context.info().backend, "cuda") && !*context.info().gpu_problem);
    context.set("device", 1);
    multiply_ones(context, "cpu sgemm");
    CHECK(has(blasgpu_take_warning(), "compute capability 6.1"));
}

CASE(a_gpu_that_was_full_at_first_serves_later) {
    machine.gpus = {{86, cudaErrorMemoryAllocation}};
    const AutoContext context;
    multiply_ones(context, "(low memory on the GPU)");
    machine.gpus[0].on_starting = cudaSuccess;
    multiply_ones(context, "cuda sgemm");
    CHECK(!blasgpu_take_warning());
}

CASE(info_starts_no_gpu) {
    CHECK(has(AutoContext().info().backend, "cuda") && !machine.gpus[0].was_started);
}

CASE(host_arrays_of_a_solver_pass_through_the_workspace) {
    Random random(1);
    const Context context;
    for (const char *name : {"dgesv", "cposv_strided_batched", "zgetri_strided_batched"}) {
        SolverCall call(solver_named(name), random, {20, 32, {Where::kPageable}, {{"nrhs", 3}}});
        call.run(context);
        CHECK(context.path_has("cuda") && context.transfer().downloaded_bytes > call.bytes_of("a"));
    }
    // Each item fits, but not the batch.
    context.set("memory_limit", 20 << 10);
    const SolverWishes many{20, 32, {Where::kPageable}, {{"nrhs", 3}, {"count", 12}}};
    SolverCall(solver_named("dgesv_strided_batched"), random, many).run(context);
    CHECK(context.path_has("small (streamed)"));
}
