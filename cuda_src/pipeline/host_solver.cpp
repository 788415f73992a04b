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
    Buffer all;
    for (size_t i = 0; i < kSolverOperands; ++i)
        if (!up[i].empty()) schedule.load(up[i], loaded[i].memory(), all, inputs[i].mask());
    schedule.compute({&all}, writes_on_device,
                     [&] { kernels.launch(copies, reinterpret_cast<char *>(room)); });
    schedule.note_share(0.75);
    for (size_t i = 0; i < kSolverOperands; ++i)
        if (!down[i].empty()) schedule.store(stored[i].memory(), down[i], all, outputs[i].mask());
    schedule.note_share(1);
    schedule.finish();
}

} // namespace blasgpu::pipeline
