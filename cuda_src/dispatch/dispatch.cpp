#include "dispatch/dispatch.hpp"

#include "base/problems/symmetry.hpp"
#include "cpu/product.hpp"
#include "cpu/table_routines.hpp"
#include "dispatch/batches.hpp"
#include "dispatch/declining.hpp"
#include "dispatch/pointer_batch.hpp"
#include "dispatch/running.hpp"

namespace blasgpu {
namespace {

Outcome multiply(Context &context, const Gemm &gemm, const Placement &placement,
                 Progress &progress) {
    Outcome outcome = run_anywhere(context, gemm, placement, progress,
                                   [&] { return cpu::gemm(gemm, context.settings, progress); });
    outcome.symmetric = is_mirrored(gemm);
    return outcome;
}

const char *routine_name(blasgpu_type compute_type) {
    switch (compute_type) {
    case BLASGPU_TYPE_F64: return "dgemm";
    case BLASGPU_TYPE_COMPLEX_F32: return "cgemm";
    case BLASGPU_TYPE_COMPLEX_F64: return "zgemm";
    case BLASGPU_TYPE_F16: return "hgemm";
    case BLASGPU_TYPE_BF16: return "bf16gemm";
    default: return "sgemm";
    }
}

Placement place(const Context &context, const Gemm &gemm, const std::optional<Placement> &fixed) {
    if (fixed) return *fixed;
    if (is_plainly_brief(gemm, context.settings)) return {kHost};
    return context.faster_side(workload_of(gemm, context.settings));
}

} // namespace

bool run(Context &context, const Gemm &gemm, const std::optional<Placement> &fixed) {
    const Placement placement = place(context, gemm, fixed);
    if (declines(context, gemm, placement)) return false;
    run_and_record(
        context, routine_name(gemm.compute_type), gemm.changes_nothing(), placement,
        [&](Progress &progress) { return multiply(context, gemm, placement, progress); });
    return true;
}

bool run(Context &context, const Matmul &problem, const std::optional<Placement> &fixed) {
    const Batches batches(problem);
    if (batches.count() == 1) return run(context, batches[0], fixed);
    const Placement placement = place(context, batches[0], fixed);
    if (declines(context, batches[0], placement)) return false;
    run_and_record(context, routine_name(problem.compute_type), false, placement,
                   [&](Progress &progress) {
                       return run_batches(context, problem, progress, [&](const Gemm &gemm) {
                           return multiply(context, gemm, placement, progress);
                       });
                   });
    return true;
}

bool run(Context &context, const PointerBatch &batch, const Placement &placement) {
    if (declines(context, batch, placement)) return false;
    run_and_record(context, routine_name(batch.form.compute_type), false, placement,
                   [&](Progress &progress) {
                       Outcome outcome = run_on_gpu(context, placement, batch, progress);
                       outcome.backend = placement.backend();
                       return outcome;
                   });
    return true;
}

void run(Context &context, const Request &request, const Placement &placement) {
    const Kind kind = request.routine.kind;
    if (placement.opencl_device && (!is_level_3(kind) || kind == Kind::kMatrixCopy))
        opencl::refuse_routine();
    run_and_record(context, request.routine.name, request.operation.c.empty(), placement,
                   [&](Progress &progress) {
                       return run_anywhere(context, request.operation, placement, progress,
                                           [&] { return cpu::perform(request, context.settings); });
                   });
}

void run(Context &context, const Request &update, const Request &reduction,
         const Placement &placement) {
    if (placement.opencl_device) opencl::refuse_routine();
    run_and_record(context, update.routine.name, false, placement, [&](Progress &progress) {
        return run_anywhere(context, Fusion{update.operation, reduction.operation}, placement,
                            progress, [&] {
                                if (!update.operation.c.empty())
                                    cpu::perform(update, context.settings);
                                progress.output_changed = true;
                                return cpu::perform(reduction, context.settings);
                            });
    });
}

void run_on_arrays(Context &context, const char *routine, bool changes_nothing,
                   const Placement &placement, const std::function<void(ArrayCall &)> &steps) {
    if (placement.opencl_device) opencl::refuse_routine();
    run_and_record(context, routine, changes_nothing, placement, [&](Progress &progress) {
        if (placement.is_cpu() && context.declines_cpu()) fail(BLASGPU_ERROR_DECLINED, kDeclined);
        ArrayCall call{context, placement.device, progress};
        steps(call);
        call.outcome.backend = placement.backend();
        return call.outcome;
    });
}

} // namespace blasgpu
