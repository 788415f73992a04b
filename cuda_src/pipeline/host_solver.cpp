#include "pipeline/host_solver.hpp"

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "base/problems/solver_operands.hpp"

namespace blasgpu::pipeline {
namespace {

constexpr int64_t kAlignment = 256;
// The fastest loads need aligned runs. Short ones would lose more than that on the link.
constexpr int64_t kRunAlignment = 128, kLeastPaddedRunBytes = 1024;

// The problem on copies of its host operands, which take their memory from the front of `room`.
SolverProblem on_device(SolverProblem problem, uintptr_t &room, int device) {
    for (Matrix *x : matrices_of(problem)) {
        if (!is_on_host(*x)) continue;
        if (x->bytes() > int64_t(1) << 60)
            fail(BLASGPU_ERROR_OUT_OF_MEMORY, "an operand needs ", x->bytes(), " bytes on the GPU");
        const int64_t element = size_of(x->type);
        *x = x->dense_at(reinterpret_cast<void *>(room), x->type, device);
        if (x->run_count() > 1 && x->ld * element >= kLeastPaddedRunBytes)
            x->ld = round_up(x->ld, kRunAlignment / element);
        if (x->count > 1) x->stride = x->ld * x->run_count();
        room += round_up(x->span().bytes(), kAlignment);
    }
    return problem;
}

SolverProblem with_pinning_noted(Device &device, SolverProblem problem) {
    // A copy engine would touch the other triangle.
    if (operands_of(problem)[kA].is_general())
        problem.a = pipeline::with_pinning_noted(device, problem.a);
    problem.b = pipeline::with_pinning_noted(device, problem.b);
    return problem;
}

SolverOperands inputs_of(SolverProblem problem) {
    if (problem.task == blasgpu::Task::kFormQ)
        problem.a.cols = problem.tau.empty() ? 0 : problem.tau.rows;
    return operands_of(problem);
}

// Small matrices would lose more on the extra steps than they gain.
bool crosses_in_parts(const SolverProblem &problem, const Grain &grain) {
    const Matrix &a = problem.a;
    return (problem.task == blasgpu::Task::kFactorLu ||
            problem.task == blasgpu::Task::kFactorAndSolveLu) &&
           is_on_host(a) && item_count(problem) == 1 && a.bytes() > 8 * grain.chunk_bytes &&
           std::min(a.rows, a.cols) > kMostSmallOrder;
}

// Uploads bands of columns, and downloads the blocks that are released.
class CrossingInParts final : public Crossing {
public:
    CrossingInParts(Schedule &schedule, const Matrix &on_host, const Matrix &copy)
        : schedule_(schedule), on_host_(on_host), copy_(copy),
          band_cols_(round_up(ceil_div(copy.cols, kBands), kMostSmallOrder)) {
        for (int64_t col = 0; col < copy.cols; col += band_cols_)
            schedule.load(on_host.block(0, col, kRest, band_cols_),
                          copy.block(0, col, kRest, band_cols_), bands_[col / band_cols_]);
    }

    // Uploads keep their order, so the last band stands for all.
    void await_columns(int64_t end) override {
        const int64_t last = (end - 1) / band_cols_;
        if (last > awaited_) schedule_.compute({&bands_[awaited_ = last]}, false, [] {});
        schedule_.catch_up();
    }

    void release(int64_t row, int64_t col, int64_t rows, int64_t cols) override {
        const Matrix block = copy_.block(row, col, rows, cols);
        if (block.empty()) return;
        Buffer finished;
        schedule_.compute({&finished}, false, [] {});
        schedule_.store(block, on_host_.block(row, col, rows, cols), finished);
        schedule_.catch_up();
    }

private:
    static constexpr int kBands = 8;

    Schedule &schedule_;
    const Matrix on_host_, copy_;
    const int64_t band_cols_;
    Buffer bands_[kBands];
    int64_t awaited_ = -1;
};

} // namespace

char *reserve(int device, const SolverProblem &problem, SolverKernels &kernels) {
    uintptr_t room = kAlignment;
    const SolverProblem copies = on_device(problem, room, device);
    return kernels.reserve(copies, room - kAlignment);
}

void solve(const Call &call, const SolverProblem &given, SolverKernels &kernels) {
    const SolverProblem problem = with_pinning_noted(call.device, given);
    const auto inputs = inputs_of(problem), outputs = operands_of(problem);
    std::array<Matrix, kSolverOperands> up, down;
    bool uploads = false, writes_on_device = false;
    for (size_t i = 0; i < kSolverOperands; ++i) {
        if (inputs[i].on_host() && inputs[i].is_read) up[i] = inputs[i].memory(), uploads = true;
        if (outputs[i].on_host() && outputs[i].is_written) down[i] = outputs[i].memory();
        writes_on_device |= outputs[i].is_written && !outputs[i].matrix.on_host();
    }
    // Before the workspace, because pinning needs a little device memory too.
    Schedule schedule(call, {up[kA], up[kB], up[kTau], up[kPivots]},
                      {down[kA], down[kB], down[kTau], down[kPivots], down[kInfo]});
    auto room = reinterpret_cast<uintptr_t>(reserve(call.device.index(), problem, kernels));
    // Only an upload could overtake that. Otherwise the kernels are queued behind it at once.
    if (uploads) schedule.wait_for_earlier_work();

    const SolverProblem copies = on_device(problem, room, call.device.index());
    const auto loaded = inputs_of(copies), stored = operands_of(copies);
    const bool in_parts = crosses_in_parts(problem, call.device.grain());
    if (in_parts) up[kA] = down[kA] = {};
    Buffer all;
    for (size_t i = 0; i < kSolverOperands; ++i)
        if (!up[i].empty()) schedule.load(up[i], loaded[i].memory(), all, inputs[i].mask());
    char *const scratch = reinterpret_cast<char *>(room);
    if (in_parts) {
        schedule.compute({&all}, writes_on_device, [] {});
        CrossingInParts crossing(schedule, problem.a, copies.a);
        schedule.catch_up();
        kernels.launch(copies, scratch, &crossing);
    }
    schedule.compute({&all}, writes_on_device, [&] {
        if (!in_parts) kernels.launch(copies, scratch, nullptr);
    });
    schedule.note_share(0.75);
    for (size_t i = 0; i < kSolverOperands; ++i)
        if (!down[i].empty()) schedule.store(stored[i].memory(), down[i], all, outputs[i].mask());
    schedule.note_share(1);
    schedule.finish();
}

} // namespace blasgpu::pipeline
