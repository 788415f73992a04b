// What a tuning file changes, and that no file can do harm.
#include <unistd.h>

#include <fstream>
#include <iterator>

#include "api/boundary.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/plan/plan.hpp"
#include "cuda/plan/tuned.hpp"
#include "support/product.hpp"
#include "support/random.hpp"

namespace {

using blasgpu::GemmShape;
using blasgpu::Settings;
using blasgpu::cuda::kernels_for;
using std::string;

constexpr blasgpu_type kS = BLASGPU_TYPE_F32, kD = BLASGPU_TYPE_F64;

string first_version() {
    const string here = __FILE__;
    std::ifstream file(here.substr(0, here.rfind("pipeline/")) + "tuning/version_1.ini");
    return {std::istreambuf_iterator<char>(file), {}};
}

// Returns a path that holds these bytes until the next call.
string file_with(const string &bytes) {
    static const int file = fileno(std::tmpfile());
    CHECK(ftruncate(file, 0) == 0 &&
          pwrite(file, bytes.data(), bytes.size(), 0) == ssize_t(bytes.size()));
    return "/proc/self/fd/" + std::to_string(file);
}

Settings tuned_by(const string &sections) {
    Settings settings;
    set_option(settings, "tuning", file_with("version = 1\n" + sections));
    trying = settings.tuning->problem;
    CHECK(settings.tuning->is_in_use);
    return settings;
}

string kernel_for(const Settings &settings, GemmShape shape, blasgpu_type type = kS) {
    return blasgpu::cuda::choose_kernel(shape, kernels_for(type), settings, gpu.properties)
        .kernel->name;
}

bool goes_to_gpu(const Settings &settings, GemmShape shape, blasgpu_type type = kS) {
    const auto matrix = [&](int64_t rows, int64_t cols) {
        return blasgpu::Matrix{nullptr, type, rows, cols, rows};
    };
    const blasgpu::Gemm gemm{
        {1}, {0}, matrix(shape.m, shape.k), matrix(shape.k, shape.n), {}, matrix(shape.m, shape.n),
        type};
    blasgpu::Context context(false);
    context.settings = settings;
    return !context.faster_side(blasgpu::workload_of(gemm, settings)).is_cpu();
}

GemmShape square(int64_t n) { return {n, n, n}; }

} // namespace

CASE(the_first_version_of_the_tuning_file_keeps_its_meaning) {
    Settings settings;
    set_option(settings, "tuning", file_with(first_version()));
    const auto copying = copying_for(settings, gpu.properties);
    CHECK(settings.tuning->is_in_use && copying.most_threads == 3 && copying.chunk_bytes == 65536);
    CHECK(kernel_for(settings, square(4096)) == "fma 64x32");
    for (const blasgpu_type half : {BLASGPU_TYPE_F16, BLASGPU_TYPE_BF16})
        CHECK(kernel_for(settings, square(4096), half) == "wgmma 256x192 sm90");
    CHECK(goes_to_gpu(settings, square(300)) && !goes_to_gpu(settings, square(8192), kD));
}

CASE(weights_apply_to_their_own_type_and_kind_of_shape) {
    const std::pair<string, GemmShape> edges[] = {
        {"batch", {4096, 4096, 4096, 2}}, {"deep", {100, 300, 1200}},
        {"thin", {100, 300, 1199}},       {"thin", {5000, 127, 100}},
        {"shallow", {128, 5000, 255}},    {"brief", {512, 512, 256}},
        {"small", {512, 512, 257}},       {"small", {512, 1023, 256}},
        {"medium", {512, 1024, 256}},     {"medium", {2047, 2048, 256}},
        {"large", {2048, 2048, 256}}};
    for (const auto &[kind, unused] : edges) {
        const Settings settings =
            tuned_by("[device simulated]\nkernels s " + kind + " = fma 64x32: 1e-6");
        for (const auto &[own, shape] : edges) {
            trying = kind + " for " + own;
            CHECK(kernel_for({}, shape) != "fma 64x32");
            CHECK(kernel_for(settings, shape) ==
                  (own == kind ? "fma 64x32" : kernel_for({}, shape)));
            CHECK(kernel_for(settings, shape, kD) == kernel_for({}, shape, kD));
        }
    }
}

CASE(no_weight_lets_in_a_kernel_that_the_settings_forbid) {
    Settings settings = tuned_by("[device simulated]\nkernels s large = wgmma-tf32 128x128 sm90: "
                                 "1e-6, split-fp16 sm90: 1e-3");
    CHECK(kernel_for(settings, square(4096)) == "split-fp16 sm90");
    set_option(settings, "accuracy", "fast");
    CHECK(kernel_for(settings, square(4096)) == "wgmma-tf32 128x128 sm90");
    set_option(settings, "kernels", "portable");
    CHECK(kernel_for(settings, square(4096)) == "fma 128x128");
}

CASE(the_least_estimate_times_its_weight_wins) {
    const Context context;
    Random random(4);
    for (int trial = 0; trial < 300; ++trial) {
        const auto side = [&] { return random.between(1, 1 << random.between(3, 13)); };
        const GemmShape shape{side(), side(), side(), trial % 4 ? 1 : side()};
        blasgpu_kernel_info info{sizeof info, "", "", 0};
        string weights, best;
        double least = INFINITY;
        for (int index = 0;; ++index) {
            CHECK(!blasgpu_get_kernel_info(context, kS, shape.m, shape.n, shape.k, shape.count,
                                           index, &info));
            if (!info.name) break;
            const double weight = random.between(40, 90) / 64.0;
            weights += string(info.name) + ": " + std::to_string(weight) + ",";
            if (weight * info.seconds < least) least = weight * info.seconds, best = info.name;
        }
        const string line = string("kernels s ") + info.shape_kind + " = " + weights;
        CHECK(kernel_for(tuned_by("[device simulated]\n" + line), shape) == best);
    }
}

CASE(each_choice_falls_back_from_device_to_architecture_to_default) {
    const Settings settings = tuned_by(
        "[architecture 9.0]\n threads = 5\n chunk = 1M\n kernels s large = fma 64x64: 1e-6\n"
        "[device simulated]\n threads = 7\n kernels s large = fma 64x32: 1e-6\n"
        "[device plain]\n chunk = default\n kernels s large = default\n"
        "[opencl device other]\n threads = 2");
    const auto has = [&](const char *name, int major, int threads, int chunk, const char *kernel) {
        gpu.properties.name = name, gpu.properties.capability_major = major;
        const auto copying = copying_for(settings, gpu.properties);
        return copying.most_threads == threads && copying.chunk_bytes == chunk &&
               kernel_for(settings, square(4096)) == kernel;
    };
    CHECK(has("simulated", 9, 7, 1 << 20, "fma 64x32"));
    CHECK(has("other", 9, 5, 1 << 20, "fma 64x64"));
    CHECK(has("plain", 9, 5, 0, "split-fp16 sm90"));
    CHECK(has("other", 8, 16, 0, "split-fp16 sm80"));

    Settings as_older = settings;
    set_option(as_older, "kernels", "sm86");
    gpu.properties.name = "simulated", gpu.properties.capability_major = 9;
    CHECK(kernel_for(as_older, square(4096)) == "fma 64x32");

    Settings named = settings;
    set_option(named, "threads", "2");
    CHECK(copying_for(named, gpu.properties).most_threads == 2);
}

CASE(a_new_tuning_file_replaces_remembered_choices) {
    blasgpu::cuda::RecentChoices recent;
    for (const string name : {"fma 64x64", "fma 64x32", "fma 64x64"}) {
        const Settings settings =
            tuned_by("[device simulated]\nkernels s large = " + name + ": 1e-6");
        CHECK(recent.choose(square(4096), kernels_for(kS), settings, gpu.properties).kernel->name ==
              name);
    }
}

CASE(the_chunk_sets_the_size_of_transfers) {
    const Context context;
    void *on_gpu = nullptr;
    std::vector<char> sent(1 << 20), received(sent.size());
    for (size_t i = 0; i < sent.size(); ++i) sent[i] = char(i % 251);
    CHECK(!blasgpu_malloc(context, &on_gpu, sent.size()));
    gpu.grain = {};
    for (const int kibibytes : {64, 256}) {
        context.set("tuning", file_with(blasgpu::concat(
                                  "version = 1\n[device simulated]\nchunk = ", kibibytes, "K")));
        seen = {};
        CHECK(!blasgpu_copy(context, on_gpu, sent.data(), sent.size()));
        CHECK(seen.transfers == 1024 / kibibytes);
        CHECK(!blasgpu_copy(context, received.data(), on_gpu, sent.size()) && received == sent);
    }
    CHECK(!blasgpu_free(context, on_gpu));
}

CASE(auto_turns_to_the_gpu_at_the_crossover) {
    for (const int n : {32, 150, 400, 1000, 5000}) {
        const Settings settings =
            tuned_by(blasgpu::concat("[device simulated]\ncrossover s = ", n));
        trying = std::to_string(n);
        for (const int side : {n, n + n / 4, 2 * n, 10 * n})
            CHECK(goes_to_gpu(settings, square(side)));
        for (const int side : {n - n / 4, n / 2, 2}) CHECK(!goes_to_gpu(settings, square(side)));
        CHECK(goes_to_gpu(settings, square(2000), kD) && !goes_to_gpu(settings, square(100), kD));
    }
}

CASE(a_crossover_starts_no_gpu_for_less_and_serves_no_other) {
    simulated::pretend_cores(1);
    const Settings settings = tuned_by("[device simulated]\ncrossover s = 100");
    CHECK(!goes_to_gpu(settings, square(99)) && seen.inquiries == 0);
    const Settings usual = tuned_by("[device simulated]\ncrossover s = 250");
    CHECK(!goes_to_gpu(usual, {20000, 1, 20000}) && seen.inquiries == 0);
    CHECK(goes_to_gpu(settings, square(100)));
    gpu.properties.name = "other";
    CHECK(!goes_to_gpu(settings, square(100)) && goes_to_gpu(settings, square(2000)));
}

CASE(any_tuning_file_is_used_whole_or_not_at_all) {
    const string sound = first_version();
    const string odd[] = {"",
                          "[",
                          "]",
                          "=",
                          ":",
                          ",",
                          "#",
                          "\r",
                          "\n",
                          "1e999",
                          "nan",
                          "-",
                          {'\0'},
                          "%s%n",
                          "0",
                          " ",
                          "\xff\xfe",
                          "\xfe\xff",
                          string(3000, '9')};
    Random random(5);
    int used = 0;
    constexpr int trials = 1500;
    for (int trial = 0; trial < trials; ++trial) {
        string text = sound;
        for (int edits = random.between(1, 3); edits > 0; --edits)
            text.replace(trial % 20 ? random.between(0, text.size()) : 0, random.between(0, 3),
                         odd[random.between(0, std::size(odd) - 1)]);
        if (trial % 7 == 0) text.resize(random.between(0, text.size()));
        trying = text;
        Settings settings;
        set_option(settings, "tuning", file_with(text));
        const blasgpu::Tuning &tuning = *settings.tuning;
        CHECK(tuning.is_in_use == tuning.problem.empty() && tuning.problem.size() < 600);
        CHECK(tuning.is_in_use || tuning.sections.empty());
        CHECK(copying_for(settings, gpu.properties).most_threads >= 1);
        CHECK(!kernel_for(settings, square(4096)).empty() && !goes_to_gpu(settings, square(1)));
        used += tuning.is_in_use;
    }
    CHECK(used > trials / 20 && used < trials / 2);
}
