// The planner and the cost model with their own constants, in dry runs.
#include "support/product.hpp"

namespace {

// At addresses with no memory behind them. The padding keeps the output's pages from being touched.
blasgpu_status multiply(const Context &context, Shape shape) {
    const auto array = [](uintptr_t index) { return reinterpret_cast<float *>(index << 44); };
    gpu.dry_run = true;
    seen = {};
    return blasgpu_sgemm(context, BLASGPU_COL_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, shape.m,
                         shape.n, shape.k, 1, array(1), shape.m, array(2), shape.k, 0, array(3),
                         shape.m + 4);
}

double uploads_over_least(Shape shape) {
    return double(seen.uploaded) / double(4 * (shape.m + shape.n) * shape.k);
}

// The call is stopped at its first report, before either side has read anything.
bool goes_to_gpu(Shape shape, const char *limit = "none") {
    const Context context;
    context.set("backend", "auto");
    context.set("threads", 1); // as OpenBLAS has here, so that every machine gives one answer
    context.set("memory_limit", limit);
    const auto stop = [](double, void *) { return 1; };
    CHECK(blasgpu_set_progress(context, stop, nullptr, 0) == BLASGPU_SUCCESS);
    CHECK(multiply(context, shape) == BLASGPU_ERROR_INTERRUPTED);
    size_t workspace = 0;
    CHECK(blasgpu_workspace_size(context, &workspace) == BLASGPU_SUCCESS);
    return workspace > 0;
}

} // namespace

CASE(with_ample_memory_k_is_uncut_and_inputs_go_up_once) {
    const Context context;
    for (const Shape shape : {Shape{1024, 1024, 1024},
                              {3000, 3000, 3000},
                              {8192, 8192, 8192},
                              {20000, 20000, 20000},
                              {100000, 256, 256},
                              {256, 100000, 256},
                              {512, 512, 200000},
                              {20000, 20000, 64}}) {
        trying = std::to_string(shape.m) + " x " + std::to_string(shape.n);
        CHECK(multiply(context, shape) == BLASGPU_SUCCESS);
        CHECK(seen.tile_depth == shape.k && !context.path_has("streamed"));
        CHECK(uploads_over_least(shape) == 1);
        // Or nothing would overlap.
        CHECK(shape.m < 3000 || seen.launches > 1);
    }
}

CASE(a_product_far_beyond_the_limit_streams_with_few_passes) {
    const Context context;
    const Shape shape{20000, 20000, 20000};
    context.set("memory_limit", "1G");
    CHECK(multiply(context, shape) == BLASGPU_SUCCESS && context.path_has("(streamed)"));
    trying = "uploads are " + std::to_string(uploads_over_least(shape)) + " times the least";
    CHECK(uploads_over_least(shape) <= 2.6);
    CHECK(seen.downloaded == size_t(4 * shape.m * shape.n));
}

CASE(a_product_larger_than_the_gpu_streams) {
    gpu.properties.memory_bytes = gpu.free_memory = size_t(4) << 30;
    const Context context;
    CHECK(multiply(context, {40000, 40000, 40000}) == BLASGPU_SUCCESS);
    CHECK(context.path_has("(streamed)") && !context.path_has("low memory"));
}

CASE(small_calls_never_ask_for_a_gpu) {
    for (const int64_t n : {1, 8, 64, 128}) {
        CHECK(!goes_to_gpu({n, n, n}));
        CHECK(seen.inquiries == 0);
    }
}

CASE(auto_takes_the_gpu_only_where_it_wins) {
    CHECK(goes_to_gpu({4096, 4096, 4096}));
    CHECK(goes_to_gpu({4096, 4096, 4096}, "64M"));
    for (const Shape skinny : {Shape{20000, 1, 20000}, {1, 20000, 20000}, {20000, 20000, 1}}) {
        CHECK(!goes_to_gpu(skinny));
        CHECK(seen.inquiries == 0);
    }

    gpu.properties.link_rate = 2e7;
    CHECK(!goes_to_gpu({4096, 4096, 4096}) && seen.products == 0);
    // The link would do for whole operands, but not for the many passes that tiny tiles need.
    gpu.properties.link_rate = 5e8;
    CHECK(goes_to_gpu({4096, 4096, 4096}));
    CHECK(!goes_to_gpu({4096, 4096, 4096}, "1M") && seen.products == 1);
}
