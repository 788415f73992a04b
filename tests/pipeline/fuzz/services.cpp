// The functions that compute nothing: contexts, queries, memory and graphs, in any order.
#include <algorithm>
#include <cstring>
#include <vector>

#include "fuzz/trial.hpp"

namespace fuzz {
namespace {

// For a function whose last argument points to its answer. A failure must leave that alone.
template <class Answer, class... Given>
void ask(Fuzzer &fuzzer, const char *name, Must must,
         std::common_type_t<blasgpu_status (*)(Given..., Answer *)> function, Given... given) {
    std::vector<char> room(sizeof(Answer), 0x7f);
    if constexpr (std::is_class_v<Answer>) {
        const size_t size = draw_size(fuzzer, sizeof(Answer), sizeof(Answer));
        room = std::vector<char>(std::clamp(size, sizeof size, sizeof(Answer)), 0x7f);
        std::memcpy(room.data(), &size, sizeof size);
        if (size < sizeof(Answer)) must = Must::kFail;
    }
    const std::vector<char> before = room;
    Answer *answer = fuzzer.goes_wild() ? nullptr : reinterpret_cast<Answer *>(room.data());
    CHECK(fuzzer.judge(name, function(given..., answer), answer ? must : Must::kFail) ==
          (room != before));
}

#define ASK(Answer, must, function, ...) ask<Answer>(fuzzer, #function, must, function, __VA_ARGS__)

void query(Fuzzer &fuzzer, Must with_backend) {
    blasgpu_context *const ctx = fuzzer.context;
    const int device = fuzzer.flag(0, 0);
    const void *anywhere = reinterpret_cast<void *>(fuzzer.number(uintptr_t(&device)));
    ASK(void *, with_backend, blasgpu_get_stream, ctx);
    ASK(double, Must::kSucceed, blasgpu_last_fallback, ctx);
    ASK(size_t, Must::kSucceed, blasgpu_workspace_size, ctx);
    ASK(int, Must::kSucceed, blasgpu_is_capturing, ctx);
    ASK(int, Must::kSucceed, blasgpu_pointer_device, anywhere);
    ASK(blasgpu_transfer_info, Must::kSucceed, blasgpu_last_transfer, ctx);
    ASK(blasgpu_info, Must::kSucceed, blasgpu_get_info, ctx);
    ASK(blasgpu_device_info, succeed_if(device == 0), blasgpu_get_device_info, device);
    ask<blasgpu_opencl_info>(fuzzer, "blasgpu_get_opencl_info", Must::kSucceed,
                             blasgpu_get_opencl_info);
    ASK(blasgpu_opencl_device_info, Must::kFail, blasgpu_get_opencl_device_info, device);
    ASK(int, Must::kFail, blasgpu_get_opencl_device, ctx);
    ASK(blasgpu_tuning_info, Must::kSucceed, blasgpu_get_tuning_info, ctx);
    ASK(blasgpu_memory_info, with_backend, blasgpu_get_memory_info, ctx);

    const auto holds = [&](const char *function, bool is_sound) {
        CHECK(is_sound && fuzzer.judge(function, BLASGPU_SUCCESS, Must::kSucceed));
    };
    holds("blasgpu_version", std::strlen(blasgpu_version()) > 0);
    holds("blasgpu_last_kernel", std::strlen(blasgpu_last_kernel(ctx)) < 100);
    holds("blasgpu_last_backend", blasgpu_last_backend(ctx) <= BLASGPU_BACKEND_CPU);
    holds("blasgpu_take_warning", !blasgpu_take_warning());
    holds("blasgpu_take_tuning_warning", !blasgpu_take_tuning_warning());
    JUDGE(Must::kFail, blasgpu_context_create, nullptr);
    holds("blasgpu_last_error", error_has("ctx is NULL"));
    holds("blasgpu_last_error_argument", blasgpu_last_error_argument() == 0);
    holds("blasgpu_last_error_changed_output", blasgpu_last_error_changed_output() == 0);
}

void list_kernels(Fuzzer &fuzzer, Must with_backend) {
    const auto type = blasgpu_type(fuzzer.flag(BLASGPU_TYPE_F32, BLASGPU_TYPE_F16));
    const auto size = [&] { return int64_t(fuzzer.number(1 + fuzzer.below(5000))); };
    const int64_t m = size(), n = size(), k = size(), count = size();
    const int index = fuzzer.flag(0, 30);
    const double elements = std::max({1.0 * m * n, 1.0 * m * k, 1.0 * n * k}) * count;
    const bool is_legal = ((type >= 1 && type <= 3) || (type >= 12 && type <= 14)) && index >= 0 &&
                          std::min({m, n, k, count}) >= 1 && elements <= 0x1p48;
    ASK(blasgpu_kernel_info, is_legal ? with_backend : Must::kFail, blasgpu_get_kernel_info,
        fuzzer.context, type, m, n, k, count, index);
}

void place_solver(Fuzzer &fuzzer, Must with_backend) {
    const char *solver = fuzzer.pick<const char *>({"gesv", "potrf", "geqrf", "gels", "", nullptr});
    const auto type = blasgpu_type(fuzzer.flag(BLASGPU_TYPE_F32, BLASGPU_TYPE_F64));
    const auto size = [&] { return int64_t(fuzzer.number(fuzzer.below(5000))); };
    const int64_t m = size(), n = size(), nrhs = size(), count = size();
    const bool is_legal = solver && *solver && std::min({m, n, nrhs, count}) >= 0 &&
                          (type == 1 || type == 2 || type == 13 || type == 14);
    ASK(int, is_legal ? with_backend : Must::kFail, blasgpu_get_solver_device, fuzzer.context,
        solver, type, m, n, nrhs, count);
}

void change_context(Fuzzer &fuzzer, Must with_backend) {
    blasgpu_context *const ctx = fuzzer.context;
    const int backend = fuzzer.flag(0, 3), accuracy = fuzzer.flag(0, 2),
              device = fuzzer.flag(-1, 0);
    const double interval = fuzzer.pick<double>({0, 1, -1, -0.0, NAN, INFINITY, -INFINITY, 1e308});
    JUDGE(Must::kSucceed, blasgpu_set_stream, ctx, nullptr);
    JUDGE(with_backend, blasgpu_wait_for_stream, ctx, nullptr);
    JUDGE(Must::kSucceed, blasgpu_synchronize, ctx);
    JUDGE(Must::kSucceed, blasgpu_release_workspace, ctx);
    JUDGE(succeed_if(backend >= 0 && backend <= 3), blasgpu_set_backend, ctx,
          blasgpu_backend(backend));
    JUDGE(succeed_if(accuracy >= 0 && accuracy <= 2), blasgpu_set_accuracy, ctx,
          blasgpu_accuracy(accuracy));
    JUDGE(succeed_if(device >= -1), blasgpu_set_device, ctx, device);
    JUDGE(Must::kSucceed, blasgpu_set_gpu_only, ctx, fuzzer.flag(0, 1));
    JUDGE(Must::kSucceed, blasgpu_set_guest, ctx, 0);
    JUDGE(succeed_if(interval >= 0), blasgpu_set_progress, ctx, nullptr, nullptr, interval);
}

// The simulated GPU has none, so every call but the last is out of order.
void use_graphs(Fuzzer &fuzzer) {
    blasgpu_graph *graph = nullptr;
    JUDGE(Must::kFail, blasgpu_capture_begin, fuzzer.context);
    JUDGE(Must::kFail, blasgpu_capture_end, fuzzer.context, fuzzer.one_in(2) ? &graph : nullptr);
    JUDGE(Must::kFail, blasgpu_graph_launch, fuzzer.context, graph);
    JUDGE(Must::kSucceed, blasgpu_graph_destroy, graph);
}

void copy(Fuzzer &fuzzer) {
    Trial trial(fuzzer);
    const uint64_t bytes = trial.noted("bytes", fuzzer.number(fuzzer.below(600)));
    trial.require(bytes <= PTRDIFF_MAX);
    fuzzer.is_on_cpu = false; // a copy goes anywhere under any back end
    const std::vector<Axis> axes{{int64_t(bytes), 1}};
    void *to = trial.array({BLASGPU_TYPE_U8, axes, Touched::kYes, true});
    const void *from = trial.array({BLASGPU_TYPE_U8, axes, Touched::kYes});
    if (to && to == from) return; // the ranges must not overlap
    trial.run("blasgpu_copy", [&] { return blasgpu_copy(fuzzer.context, to, from, bytes); });
}

void allocate_and_free(Fuzzer &fuzzer, Must with_backend) {
    blasgpu_context *const ctx = fuzzer.context;
    size_t bytes = fuzzer.number(fuzzer.below(5000));
    // AddressSanitizer would end the program at a size that only the system refuses.
    if (bytes > 1 << 20) bytes = std::max<size_t>(bytes, PTRDIFF_MAX - 100);
    trying += "bytes=" + std::to_string(bytes);
    void *pointer = &bytes, **given = fuzzer.goes_wild() ? nullptr : &pointer;
    const int place = fuzzer.flag(BLASGPU_DEFAULT_PLACE, 0), way = fuzzer.below(3);
    const Must must = !given || bytes > 1 << 20 ? Must::kFail : with_backend;
    const bool has_place = place >= BLASGPU_DEFAULT_PLACE && place <= 0;
    const bool has_memory = way == 0   ? JUDGE(must, blasgpu_malloc, ctx, given, bytes)
                            : way == 1 ? JUDGE(must, blasgpu_malloc_pinned, ctx, given, bytes)
                                       : JUDGE(has_place ? must : Must::kFail, blasgpu_malloc_async,
                                               ctx, given, bytes, place);
    CHECK(has_memory ? (pointer == nullptr) == (bytes == 0) : pointer == &bytes);

    const auto free = [&](Must must, void *address) {
        fuzzer.one_in(2) ? JUDGE(must, blasgpu_free, ctx, address)
                         : JUDGE(must, blasgpu_free_async, ctx, address);
    };
    free(Must::kFail, reinterpret_cast<void *>(uintptr_t(pointer) + fuzzer.pick({1, -1, 256})));
    free(succeed_if(has_memory), pointer);
    free(succeed_if(!pointer), pointer);
}

} // namespace

void call_services(Fuzzer &fuzzer) {
    const Must with_backend = fuzzer.may_fail ? Must::kNeither : Must::kSucceed;
    switch (fuzzer.below(10)) {
    case 0: return query(fuzzer, with_backend);
    case 1: return change_context(fuzzer, with_backend);
    case 2: return use_graphs(fuzzer);
    case 3:
    case 4: return copy(fuzzer);
    case 5: return list_kernels(fuzzer, fuzzer.is_on_cpu ? Must::kNeither : with_backend);
    case 6: return place_solver(fuzzer, with_backend);
    default: return allocate_and_free(fuzzer, with_backend);
    }
}

} // namespace fuzz
