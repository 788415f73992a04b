/* Contexts, their settings, the queries, and blasgpu_malloc. */
#include "gemm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static problem small, tuned;

static bool option_is(blasgpu_context *ctx, const char *name, const char *expected) {
    const char *value = "";
    CHECK_OK(blasgpu_get_option(ctx, name, &value));
    return strcmp(value, expected) == 0;
}

static void a_new_context_has_run_nothing(void) {
    blasgpu_context *ctx = new_context();
    CHECK(strcmp(blasgpu_last_kernel(ctx), "") == 0);
    CHECK(last_fallback(ctx) == 0);
    CHECK(workspace_size(ctx) == 0);
    CHECK_OK(blasgpu_synchronize(ctx));
    CHECK_OK(blasgpu_release_workspace(ctx));
    CHECK_OK(blasgpu_context_destroy(ctx));
    CHECK_OK(blasgpu_context_destroy(NULL));
}

static void contexts_share_no_settings_or_history(void) {
    blasgpu_context *strict = new_context(), *other = new_context();
    CHECK_OK(blasgpu_set_accuracy(strict, BLASGPU_ACCURACY_STRICT));
    CHECK(option_is(strict, "accuracy", "strict"));
    CHECK(option_is(other, "accuracy", "standard"));
    CHECK(option_is(NULL, "accuracy", "standard"));

    call scaling = padded_call(DEVICE);
    scaling.alpha = 0;
    check_gemm(strict, &tuned, padded_call(DEVICE), plain_kernel());
    check_gemm(other, &tuned, padded_call(DEVICE), tuned_kernel());
    check_gemm(NULL, &small, scaling, scale_kernel());
    CHECK_KERNEL(strict, plain_kernel());
    CHECK_KERNEL(other, tuned_kernel());
    CHECK_OK(blasgpu_context_destroy(strict));
    CHECK_OK(blasgpu_context_destroy(other));
}

static void a_failed_call_leaves_the_last_kernel(void) {
    gemm g = make_gemm(&small, dense_call(HOST));
    CHECK_OK(run_gemm(NULL, &g));
    g.a.ld = 1;
    CHECK_ERROR(run_gemm(NULL, &g), INVALID_ARGUMENT, "lda");
    CHECK_KERNEL(NULL, standard_kernel());
    free_gemm(g);
}

static void options_ignore_case_and_spaces(void) {
    static const struct {
        const char *name, *written, *read, *initial;
    } cases[] = {
        {"backend", " CPU ", "cpu", "auto"},
        {"accuracy", "\tStrict\n", "strict", "standard"},
        {"accuracy", "FAST", "fast", "standard"},
        {"kernels", "Portable ", "portable", "auto"},
        {"memory_limit", " 12345 ", "12345", "none"},
        {"memory_limit", "NONE", "none", "none"},
        {"log", " 1", "1", "0"},
        {"device", " Auto", "auto", "auto"},
        {"threads", " 3", "3", "auto"},
    };
    blasgpu_context *ctx = new_context();
    for (int i = 0; i < COUNT(cases); i++) {
        describe("%s = \"%s\"", cases[i].name, cases[i].written);
        CHECK_OK(blasgpu_set_option(ctx, cases[i].name, cases[i].written));
        CHECK(option_is(ctx, cases[i].name, cases[i].read));
        CHECK_OK(blasgpu_set_option(ctx, cases[i].name, ""));
        CHECK(option_is(ctx, cases[i].name, cases[i].initial));
    }
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void memory_limits_take_binary_suffixes(void) {
    static const char *const cases[][2] = {
        {"3k", "3072"}, {"256M", "268435456"}, {"2g", "2147483648"}, {"1T", "1099511627776"}};
    blasgpu_context *with_suffix = new_context(), *in_bytes = new_context();
    for (int i = 0; i < COUNT(cases); i++) {
        describe("%s", cases[i][0]);
        const char *text = "";
        CHECK_OK(blasgpu_set_option(with_suffix, "memory_limit", cases[i][0]));
        CHECK_OK(blasgpu_set_option(in_bytes, "memory_limit", cases[i][1]));
        CHECK_OK(blasgpu_get_option(in_bytes, "memory_limit", &text));
        CHECK(strcmp(text, "none") != 0 && option_is(with_suffix, "memory_limit", text));
    }
    CHECK_OK(blasgpu_context_destroy(with_suffix));
    CHECK_OK(blasgpu_context_destroy(in_bytes));
}

static void a_bad_option_is_refused_and_changes_nothing(void) {
    static const struct {
        const char *name, *good, *bad;
    } cases[] = {
        {"backend", "cpu", "gpu"},
        {"accuracy", "strict", "strictest"},
        {"accuracy", "strict", "str"},
        {"kernels", "portable", "por table"},
        {"log", "1", "2"},
        {"device", "auto", "first"},
        {"device", "auto", "0.5"},
        {"device", "auto", "4294967296"},
        {"threads", "3", "0"},
        {"threads", "3", "-1"},
        {"memory_limit", "12345", "-1"},
        {"memory_limit", "12345", "12X"},
        {"memory_limit", "12345", "1G1"},
        {"memory_limit", "12345", "99999999999999999999"},
        {"memory_limit", "12345", "16777216T"}, /* 2^64, which would wrap to 0 */
    };
    blasgpu_context *ctx = new_context();
    for (int i = 0; i < COUNT(cases); i++) {
        describe("%s = \"%s\"", cases[i].name, cases[i].bad);
        CHECK_OK(blasgpu_set_option(ctx, cases[i].name, cases[i].good));
        CHECK_ERROR(blasgpu_set_option(ctx, cases[i].name, cases[i].bad), INVALID_ARGUMENT,
                    cases[i].bad);
        CHECK(has_words(blasgpu_last_error(), cases[i].name));
        CHECK(option_is(ctx, cases[i].name, cases[i].good));
    }
    const char *text;
    CHECK_ERROR(blasgpu_set_option(ctx, "colour", "red"), INVALID_ARGUMENT, "colour");
    CHECK(has_words(blasgpu_last_error(), "memory_limit")); /* it lists the valid names */
    CHECK_ERROR(blasgpu_get_option(ctx, "colour", &text), INVALID_ARGUMENT, "colour");
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void typed_setters_match_the_options(void) {
    blasgpu_context *ctx = new_context();
    CHECK_OK(blasgpu_set_backend(ctx, BLASGPU_BACKEND_AUTO));
    CHECK_OK(blasgpu_set_accuracy(ctx, BLASGPU_ACCURACY_FAST));
    CHECK_OK(blasgpu_set_device(ctx, -1));
    CHECK_ERROR(blasgpu_set_backend(ctx, (blasgpu_backend)4), INVALID_ARGUMENT, "backend");
    CHECK_ERROR(blasgpu_set_backend(ctx, (blasgpu_backend)-1), INVALID_ARGUMENT, "backend");
    CHECK_ERROR(blasgpu_set_accuracy(ctx, (blasgpu_accuracy)3), INVALID_ARGUMENT, "accuracy");
    CHECK_ERROR(blasgpu_set_device(ctx, -2), INVALID_ARGUMENT, "device");
    CHECK(option_is(ctx, "backend", "auto"));
    CHECK(option_is(ctx, "accuracy", "fast"));
    CHECK(option_is(ctx, "device", "auto"));
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void portable_kernels_can_be_forced(void) {
    blasgpu_context *ctx = new_context();
    CHECK_OK(blasgpu_set_option(ctx, "kernels", "portable"));
    check_gemm(ctx, &tuned, padded_call(HOST), plain_kernel());
    const char *under_test = getenv("BLASGPU_KERNELS");
    CHECK_OK(blasgpu_set_option(ctx, "kernels", under_test ? under_test : "auto"));
    check_gemm(ctx, &tuned, padded_call(HOST), tuned_kernel());
    CHECK_OK(blasgpu_context_destroy(ctx));
}

static void version_and_info_describe_this_machine(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", BLASGPU_VERSION_MAJOR, BLASGPU_VERSION_MINOR,
             BLASGPU_VERSION_PATCH);
    CHECK(strcmp(blasgpu_version(), version) == 0);

    blasgpu_info info = {.size = sizeof info};
    if (!CHECK_OK(blasgpu_get_info(NULL, &info))) return;
    CHECK(strcmp(info.backend, on_gpu() ? "cuda" : "cpu") == 0);
    CHECK(starts_with(info.cpu_library, "OpenBLAS"));
    CHECK((info.device_count > 0) == on_gpu());
    CHECK((info.gpu_problem[0] == '\0') == on_gpu());

    blasgpu_device_info device = {.size = sizeof device};
    CHECK(blasgpu_get_device_info(info.device_count, &device) != BLASGPU_SUCCESS);
    CHECK(blasgpu_get_device_info(-1, &device) != BLASGPU_SUCCESS);
    if (!on_gpu()) return;
    device = first_device();
    CHECK(device.name && device.name[0] && device.memory_bytes >= (size_t)1 << 30);
    CHECK(device.capability_major >= 7 && device.multiprocessors > 0);
}

static void memory_is_allocated_copied_and_freed(void) {
    const char sent[] = "there and back";
    char received[sizeof sent] = "";
    void *first = NULL, *second = NULL;
    CHECK_OK(blasgpu_malloc(NULL, &first, sizeof sent));
    CHECK_OK(blasgpu_malloc(NULL, &second, sizeof sent));
    CHECK_OK(blasgpu_copy(NULL, first, sent, sizeof sent));
    CHECK_OK(blasgpu_copy(NULL, second, first, sizeof sent));
    CHECK_OK(blasgpu_copy(NULL, received, second, sizeof sent));
    CHECK(strcmp(received, sent) == 0);

    int device = -2;
    CHECK_OK(blasgpu_pointer_device((char *)first + 5, &device));
    CHECK(device == (on_gpu() ? 0 : -1));
    CHECK_OK(blasgpu_pointer_device(sent, &device));
    CHECK(device == -1);
    CHECK_OK(blasgpu_free(NULL, first));
    CHECK_OK(blasgpu_free(NULL, second));

    CHECK_OK(blasgpu_malloc(NULL, &first, 0));
    CHECK(first == NULL);
    CHECK_OK(blasgpu_copy(NULL, NULL, NULL, 0));
    CHECK_OK(blasgpu_free(NULL, NULL));
}

static void only_live_allocations_can_be_freed(void) {
    void *memory = NULL;
    CHECK_OK(blasgpu_malloc(NULL, &memory, 16));
    CHECK_ERROR(blasgpu_free(NULL, &memory), INVALID_ARGUMENT, "pointer");
    CHECK_ERROR(blasgpu_free(NULL, (char *)memory + 4), INVALID_ARGUMENT, "pointer");
    CHECK_OK(blasgpu_free(NULL, memory));
    CHECK_ERROR(blasgpu_free(NULL, memory), INVALID_ARGUMENT, "pointer");
}

static void an_impossible_allocation_fails_cleanly(void) {
    void *memory = NULL;
    CHECK_ERROR(blasgpu_malloc(NULL, &memory, (size_t)1 << 60), OUT_OF_MEMORY, "memory");
    CHECK_ERROR(blasgpu_malloc(NULL, &memory, SIZE_MAX), OUT_OF_MEMORY, "memory");
    CHECK(memory == NULL);
    check_gemm(NULL, &small, padded_call(DEVICE), standard_kernel());
}

int main(void) {
    small = random_problem(SMALL, 1);
    tuned = random_problem(TUNED, 2);
    RUN(a_new_context_has_run_nothing);
    RUN(contexts_share_no_settings_or_history);
    RUN(a_failed_call_leaves_the_last_kernel);
    RUN(options_ignore_case_and_spaces);
    RUN(memory_limits_take_binary_suffixes);
    RUN(a_bad_option_is_refused_and_changes_nothing);
    RUN(typed_setters_match_the_options);
    RUN(portable_kernels_can_be_forced);
    RUN(version_and_info_describe_this_machine);
    RUN(memory_is_allocated_copied_and_freed);
    RUN(only_live_allocations_can_be_freed);
    RUN(an_impossible_allocation_fails_cleanly);
    return finish();
}
