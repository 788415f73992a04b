/* With the GPU's memory all taken, a call gives a result or says that memory ran out. Once the
 * memory is freed, it runs as usual. Nothing else may use the GPU meanwhile. */
#include "floats.h"
#include "gemm.h"
#include "large.h"

enum { MAX_BLOCKS = 4096 };

static void *blocks[MAX_BLOCKS];
static int block_count;

static void fill_gpu(void) {
    for (size_t bytes = (size_t)1 << 36; bytes >= 1 << 10; bytes /= 2)
        while (block_count < MAX_BLOCKS &&
               blasgpu_malloc(NULL, &blocks[block_count], bytes) == BLASGPU_SUCCESS)
            block_count++;
    void *more = NULL;
    CHECK_ERROR(blasgpu_malloc(NULL, &more, 4 << 20), OUT_OF_MEMORY, "memory");
}

static void empty_gpu(void) {
    while (block_count) CHECK_OK(blasgpu_free(NULL, blocks[--block_count]));
}

/* With k uncut, even one whole input and its tiles would take more than is free. */
static void a_larger_product_streams_through_what_is_left(void) {
    blasgpu_context *ctx = new_context();
    void *kept_free = NULL;
    CHECK_OK(blasgpu_malloc(NULL, &kept_free, 200 << 20));
    fill_gpu();
    CHECK_OK(blasgpu_free(NULL, kept_free));

    check_large_product(ctx, make_large_product((shape){8000, 8000, 8000}, false));
    CHECK_KERNEL(ctx, tuned_kernel());
    CHECK(has_words(blasgpu_last_kernel(ctx), "(streamed) (low memory on the GPU)"));
    CHECK(workspace_size(ctx) == 0); /* the program may need that memory next */
    empty_gpu();
    CHECK_OK(blasgpu_context_destroy(ctx));
}

/* Device operands of the compute type need no workspace, whatever kernel they would prefer. */
static void every_type_runs_on_a_full_gpu(void) {
    enum { PROBLEMS = 2 * COMPUTE_TYPE_COUNT };
    problem problems[PROBLEMS];
    gemm calls[PROBLEMS];
    blasgpu_context *ctx = new_context();
    for (int i = 0; i < PROBLEMS; i++) {
        problems[i] = random_batch(COMPUTE_TYPES[i / 2], i % 2 ? TUNED : (shape){9, 7, 9001}, 1, 2);
        calls[i] = make_gemm(&problems[i], padded_call(DEVICE));
    }
    fill_gpu();
    for (int i = 0; i < PROBLEMS; i++) {
        describe("%s, m %d", routine_name(problems[i].type), (int)problems[i].m);
        if (CHECK_OK(run_gemm(ctx, &calls[i]))) check_output(ctx, &calls[i], &calls[i].c);
    }
    empty_gpu();
    for (int i = 0; i < PROBLEMS; i++) {
        free_gemm(calls[i]);
        free_problem(problems[i]);
    }
    CHECK_OK(blasgpu_context_destroy(ctx));
}

enum { GIGABYTE_OF_FLOATS = 1 << 28 };

static void the_pool_runs_out_and_recovers(void) {
    void *kept_free = NULL, *more = NULL;
    CHECK_OK(blasgpu_malloc(NULL, &kept_free, (size_t)3 << 29));
    fill_gpu();
    CHECK_ERROR(blasgpu_malloc_async(NULL, &more, 1 << 30, 0), OUT_OF_MEMORY, "memory");
    CHECK_OK(blasgpu_free(NULL, kept_free));
    CHECK_OK(blasgpu_free_async(NULL, pooled_floats(NULL, GIGABYTE_OF_FLOATS, 1)));

    /* What the pool keeps is the only room for each of these. */
    CHECK(memory_info(NULL).pool_bytes >= 1 << 30);
    CHECK_OK(blasgpu_malloc(NULL, &more, 1 << 30));
    CHECK_OK(blasgpu_free(NULL, more));
    CHECK_OK(blasgpu_free_async(NULL, pooled_floats(NULL, GIGABYTE_OF_FLOATS, 1)));
    fill_gpu();
    CHECK(memory_info(NULL).pool_bytes < 1 << 30);
    empty_gpu();
}

/* Each graph has a workspace, a temporary, and an input that was freed during its capture. */
static void a_destroyed_graph_gives_its_memory_back(void) {
    problem tuned = random_problem(TUNED, 3);
    gemm g = make_gemm(&tuned, dense_call(DEVICE));
    size_t free_bytes = 0;
    for (int round = 0; round < 24; round++) {
        float *input = pooled_floats(NULL, GIGABYTE_OF_FLOATS / 16, 1);
        graph recording = begin_graph(NULL, round % 2 ? DRIVER : LIBRARY);
        CHECK_OK(run_gemm(NULL, &g));
        CHECK_OK(blasgpu_free_async(NULL, pooled_floats(NULL, GIGABYTE_OF_FLOATS / 16, 2)));
        CHECK_OK(blasgpu_free_async(NULL, input));
        end_graph(NULL, &recording);
        launch_graph(NULL, recording);
        destroy_graph(recording);
        /* CUDA reports the end of another's graph a moment later, so our own ends each count. */
        CHECK_OK(blasgpu_synchronize(NULL));
        CHECK_OK(blasgpu_release_workspace(NULL));
        if (round == 2) free_bytes = memory_info(NULL).free_bytes;
        if (round == 22) CHECK(memory_info(NULL).free_bytes + (32 << 20) >= free_bytes);
    }
    free_gemm(g);
    free_problem(tuned);
}

int main(void) {
    problem large = random_problem((shape){1024, 1024, 1024}, 1);
    blasgpu_context *cuda = new_context(), *automatic = context_with("backend", "auto");
    gemm on_device = make_gemm(&large, padded_call(DEVICE));
    gemm on_host = make_gemm(&large, padded_call(HOST));

    begin_test("when the GPU is full before the first product");
    fill_gpu();
    CHECK_ERROR(run_gemm(cuda, &on_device), OUT_OF_MEMORY, "memory");
    CHECK(is_unchanged(cuda, &on_device.c));
    check_gemm(automatic, &large, padded_call(HOST), CPU_KERNEL);
    empty_gpu();
    /* Not the kernel that is needed below: CUDA cannot load code onto a full GPU. */
    check_gemm(cuda, &large, padded_call(DEVICE), tuned_kernel());
    CHECK_OK(blasgpu_release_workspace(cuda));

    begin_test("while the GPU is full");
    fill_gpu();
    CHECK_ERROR(run_gemm(cuda, &on_host), OUT_OF_MEMORY, "memory");
    CHECK(is_unchanged(cuda, &on_host.c));
    check_gemm(automatic, &large, padded_call(HOST), CPU_KERNEL);
    CHECK_OK(run_gemm(cuda, &on_device));
    CHECK_KERNEL(cuda, standard_kernel());
    CHECK(has_words(blasgpu_last_kernel(cuda), "low memory") == has_split_kernel());
    check_output(cuda, &on_device, &on_device.c);

    begin_test("after it is emptied");
    empty_gpu();
    check_gemm(cuda, &large, padded_call(HOST), tuned_kernel());
    check_gemm(cuda, &large, padded_call(DEVICE), tuned_kernel());
    check_gemm(automatic, &large, padded_call(HOST), tuned_kernel());

    RUN(every_type_runs_on_a_full_gpu);
    RUN(a_larger_product_streams_through_what_is_left);
    RUN(the_pool_runs_out_and_recovers);
    RUN(a_destroyed_graph_gives_its_memory_back);
    return finish();
}
