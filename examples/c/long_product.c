/* Multiplies two n x n arrays in pinned memory, shows progress, and stops at Ctrl+C.
 *
 *   cc long_product.c $(pyblasgpu config --cflags --libs) -o long_product
 *   ./long_product 20000
 *   BLASGPU_MEMORY_LIMIT=1G ./long_product 20000   # the same, streamed through 1 GB of the GPU
 */
#include <blasgpu.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) { interrupted = number; }

static int show_progress(double done, void *stream) {
    fprintf(stream, done < 1 ? "\r%3.0f%%" : "\r%3.0f%%\n", 100 * done);
    return interrupted;
}

static void require(blasgpu_status status) {
    if (status == BLASGPU_SUCCESS) return;
    fprintf(stderr, "\n%s\n", blasgpu_last_error());
    exit(1);
}

static float *pinned_square(int64_t n, float value) {
    void *memory = NULL;
    require(blasgpu_malloc_pinned(NULL, &memory, (size_t)(n * n) * sizeof(float)));
    float *values = memory;
    for (int64_t i = 0; i < n * n; i++) values[i] = value;
    return values;
}

int main(int argc, char **argv) {
    const int64_t n = argc > 1 ? atoi(argv[1]) : 4000;
    if (n < 1) {
        fprintf(stderr, "usage: %s [n]\n", argv[0]);
        return 1;
    }
    float *a = pinned_square(n, 2), *b = pinned_square(n, 3), *c = pinned_square(n, 0);

    signal(SIGINT, note_interrupt);
    require(blasgpu_set_progress(NULL, show_progress, stderr, 0.1));
    require(blasgpu_sgemm(NULL, BLASGPU_ROW_MAJOR, BLASGPU_NO_TRANS, BLASGPU_NO_TRANS, n, n, n,
                          1.0f, a, n, b, n, 0.0f, c, n));

    blasgpu_transfer_info moved = {.size = sizeof moved};
    require(blasgpu_last_transfer(NULL, &moved));
    printf("last element: %.0f\n", c[n * n - 1]);
    printf("uploaded: %zu MB\n", moved.uploaded_bytes / 1000000);
    printf("computed by: %s\n", blasgpu_last_kernel(NULL));
    require(blasgpu_free(NULL, a));
    require(blasgpu_free(NULL, b));
    require(blasgpu_free(NULL, c));
    return 0;
}
