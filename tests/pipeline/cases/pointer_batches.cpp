// Batches whose pointers are in device memory, and what a guest makes of them.
#include <vector>

#include "gpu/gpu.hpp"
#include "support/context.hpp"

namespace {

constexpr int kM = 3, kN = 2, kK = 4, kLd = 5, kItem = kLd * kK, kCount = 37;

template <class T>
class OnDevice {
public:
    OnDevice(const Context &context, const std::vector<T> &values)
        : context_(context), size_(values.size()) {
        CHECK(!blasgpu_malloc(context, &memory_, size_ * sizeof(T)));
        CHECK(!blasgpu_copy(context, memory_, values.data(), size_ * sizeof(T)));
    }
    ~OnDevice() { CHECK(!blasgpu_free(context_, memory_)); }

    T *data() const { return static_cast<T *>(memory_); }
    std::vector<T> get() const {
        std::vector<T> values(size_);
        CHECK(!blasgpu_copy(context_, values.data(), memory_, size_ * sizeof(T)));
        return values;
    }

private:
    const Context &context_;
    size_t size_;
    void *memory_ = nullptr;
};

// Item i of C is 2 A B + 3 C, for items i + 1 of A and 5 i of B, and lies at 7 i. Returns the
// status, after checking that C is that or else as it was.
blasgpu_status multiply(const Context &context) {
    std::vector<float> values(kCount * kItem);
    for (size_t i = 0; i < values.size(); ++i) values[i] = float(i * i % 7) - 3;
    const OnDevice inputs(context, values), outputs(context, values);
    std::vector<float> expected = values;
    std::vector<float *> a, b, c;
    for (int i = 0; i < kCount; ++i) {
        const int in_a = (i + 1) % kCount * kItem, in_b = 5 * i % kCount * kItem;
        const int in_c = 7 * i % kCount * kItem;
        a.push_back(inputs.data() + in_a), b.push_back(inputs.data() + in_b);
        c.push_back(outputs.data() + in_c);
        for (int e = 0; e < kM * kN; ++e) {
            double sum = 0;
            for (int k = 0; k < kK; ++k)
                sum += values[in_a + k * kLd + e % kM] * values[in_b + e / kM * kLd + k];
            float &result = expected[in_c + e / kM * kLd + e % kM];
            result = float(2 * sum + 3 * result);
        }
    }
    const OnDevice to_a(context, a), to_b(context, b), to_c(context, c);
    const float alpha = 2, beta = 3;
    blasgpu_gemm_desc desc{};
    desc.size = sizeof desc, desc.m = kM, desc.n = kN, desc.k = kK;
    desc.alpha = &alpha, desc.beta = &beta, desc.lda = desc.ldb = desc.ldc = kLd;
    desc.a = to_a.data(), desc.b = to_b.data(), desc.c = to_c.data();
    desc.batch_count = kCount, desc.batch_of_pointers = 1;
    const blasgpu_status status = blasgpu_gemm_ex(context, &desc);
    CHECK(outputs.get() == (status ? values : expected));
    return status;
}

} // namespace

CASE(a_batch_of_pointers_is_gathered_within_the_memory_limit) {
    for (const char *limit : {"none", "1K", "1"}) {
        const Context context;
        context.set("memory_limit", limit);
        CHECK(multiply(context) == BLASGPU_SUCCESS && context.path_has("cuda sgemm"));
    }
}

CASE(a_guest_declines_a_small_batch_unless_the_back_end_is_named) {
    const Context context;
    CHECK(!blasgpu_set_guest(context, 1));
    CHECK(multiply(context) == BLASGPU_SUCCESS);
    context.set("backend", "auto");
    CHECK(multiply(context) == BLASGPU_ERROR_DECLINED);
}

CASE(a_guest_gathers_nothing_on_a_gpu_that_is_nearly_full) {
    const Context context;
    CHECK(!blasgpu_set_guest(context, 1));
    simulated::gpu.packs_operands = false, simulated::gpu.free_memory = 1000;
    CHECK(multiply(context) == BLASGPU_ERROR_OUT_OF_MEMORY);
}
