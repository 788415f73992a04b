#include "cuda/ops/device_product.hpp"

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "base/problems/symmetry.hpp"
#include "cuda/families/kernel_table.hpp"
#include "cuda/kernels/blas/copy.hpp"
#include "cuda/kernels/blas/mirror.hpp"
#include "cuda/ops/gemm_kernel.hpp"

namespace blasgpu::cuda {
namespace {

// Copies, in the workspace, of the operands that the kernels cannot use as they are.
class Staging {
public:
    explicit Staging(const Gemm &problem) : problem_(problem), symmetry_(symmetry_of(problem)) {
        if (problem.copies_a()) a_ = take(problem.a, problem.compute_type);
        // A mirrored B goes where A goes.
        if (problem.copies_b() && symmetry_ == Symmetry::kNone)
            b_ = take(problem.b, problem.compute_type);
        if (problem.copies_c()) c_ = take(problem.c, problem.result_type());
        if (problem.copies_d() || (problem.output_overlaps_input() && overwrites_input_in_place()))
            d_ = c_ && problem.c.count == problem.d.count ? *c_
                                                          : take(problem.d, problem.result_type());
    }

    size_t bytes() const { return bytes_; }

    // Calls `body` with the same problem on operands that the kernels can use.
    template <class Body>
    auto in(char *memory, Body body) const {
        return bytes_ == 0 && symmetry_ == Symmetry::kNone ? body(problem_)
                                                           : body(staged_in(memory));
    }

    void load(Stream stream, const Gemm &staged) const {
        if (a_) queue_copy(stream, {problem_.a, staged.a});
        if (b_) queue_copy(stream, {problem_.b, staged.b});
        if (c_) queue_copy(stream, {problem_.c, staged.c});
    }

    void store(Stream stream, const Gemm &staged) const {
        if (d_) queue_copy(stream, {staged.d, problem_.d});
    }

private:
    Gemm staged_in(char *memory) const {
        const auto place = [&](Matrix &matrix, std::optional<size_t> offset, blasgpu_type type) {
            if (offset) matrix = matrix.dense_at(memory + *offset, type, problem_.d.device);
        };
        Gemm staged = problem_;
        place(staged.a, a_, problem_.compute_type);
        place(staged.b, b_, problem_.compute_type);
        place(staged.c, c_, problem_.result_type());
        place(staged.d, d_, problem_.result_type());
        if (symmetry_ != Symmetry::kNone) staged.b = as_transpose_of(staged.a, staged.b);
        return staged;
    }

    bool overwrites_input_in_place() const {
        Gemm in_place = problem_;
        if (a_) in_place.a = {};
        if (b_ || symmetry_ != Symmetry::kNone) in_place.b = {};
        if (c_) in_place.c = {};
        return in_place.output_overlaps_input();
    }

    size_t take(const Matrix &matrix, blasgpu_type type) {
        // Far beyond any GPU, and low enough that no sum of sizes can wrap around.
        constexpr int64_t most_elements = int64_t(1) << 48;
        if (matrix.elements() > most_elements)
            fail(BLASGPU_ERROR_OUT_OF_MEMORY, "an operand needs GPU memory for ", matrix.elements(),
                 " elements");
        const size_t offset = bytes_;
        bytes_ += round_up(matrix.elements() * size_of(type), 256);
        return offset;
    }

    const Gemm &problem_;
    const Symmetry symmetry_;
    std::optional<size_t> a_, b_, c_, d_;
    size_t bytes_ = 0;
};

// Returns false, with nothing queued, if the workspace has no room and the choice is not the last.
bool try_queue(Queue &queue, const Staging &staging, const KernelChoice &choice, bool is_last,
               size_t memory_limit, Progress &progress, Outcome &outcome) {
    Workspace &workspace = queue.workspace;
    GemmKernel kernel(queue, choice, outcome);
    // Any address that is aligned like the workspace tells what the kernel must pack.
    char *const aligned = reinterpret_cast<char *>(uintptr_t(256));
    const size_t bytes = staging.bytes() + staging.in(aligned, [&](const Gemm &staged) {
        return kernel.scratch_bytes_of_whole(staged);
    });
    try {
        workspace.reserve(bytes, memory_limit);
    } catch (const Error &error) {
        if (error.status != BLASGPU_ERROR_OUT_OF_MEMORY || is_last) throw;
        return false;
    }

    char *memory = bytes > 0 ? workspace.begin_use() : nullptr;
    staging.in(memory, [&](const Gemm &staged) {
        staging.load(queue.stream(), staged);
        progress.output_changed = true;
        kernel.launch_whole(staged, memory + staging.bytes());
        if (const Symmetry symmetry = symmetry_of(staged); symmetry != Symmetry::kNone)
            launch_mirror(queue.stream(), *choice.gpu, staged.d, staged.d,
                          symmetry == Symmetry::kHermitian);
        staging.store(queue.stream(), staged);
    });
    if (bytes > 0) workspace.end_use();
    return true;
}

double seconds_of(const KernelChoice &choice, const GemmShape &shape) {
    return choice.estimate(shape).seconds(choice.division);
}

// The kernel for just the triangle that is mirrored, if there is one and that is faster.
std::optional<KernelChoice> choice_for_triangle(Queue &queue, const Gemm &problem,
                                                const Settings &settings,
                                                const KernelChoice &for_whole) {
    const GemmShape shape = problem.shape();
    // A list of tiles has no items, and counts k in 32 bits.
    if (!is_mirrored(problem) || shape.count > 1 || shape.k > INT32_MAX) return std::nullopt;
    const KernelChoice &choice =
        queue.recent_choices.choose(shape, kernels_for(problem.compute_type), settings,
                                    *for_whole.gpu, {Triangle::kInResult, true});
    const double listing = kOverheads.launch_seconds;
    if (listing + seconds_of(choice, shape) >= seconds_of(for_whole, shape)) return std::nullopt;
    return choice;
}

} // namespace

void queue_gemm(Queue &queue, const Gemm &problem, const Settings &settings, Progress &progress,
                Outcome &outcome) {
    if (problem.is_one_wide_product())
        return queue_gemm(queue, problem.as_one_wide_product(), settings, progress, outcome);
    const Staging staging(problem);
    const DeviceProperties &gpu = properties(queue.device);
    const auto attempt = [&](const KernelChoice &choice, bool is_last) {
        return try_queue(queue, staging, choice, is_last, settings.memory_limit, progress, outcome);
    };
    const KernelChoice best = queue.recent_choices.choose(
        problem.shape(), kernels_for(problem.compute_type), settings, gpu);
    if (const auto triangle = choice_for_triangle(queue, problem, settings, best)) {
        if (attempt(*triangle, false)) return;
        outcome.short_of_memory = true;
    }
    // A guest hands the call back, unless an earlier part of it has written to the output.
    if (attempt(best, /*is_last=*/settings.is_guest && !progress.output_changed)) return;

    outcome.short_of_memory = true;
    if (best.kernel->family->is_best_even_uncut() && attempt(best.uncut(), false)) return;
    attempt(choose_kernel_without_workspace(problem.shape(), kernels_for(problem.compute_type),
                                            settings, gpu),
            true);
}

} // namespace blasgpu::cuda
