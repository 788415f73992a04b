#include "dispatch/batches.hpp"

#include "base/problems/symmetry.hpp"
#include "dispatch/gpu_call.hpp"
#include "dispatch/packed_copy.hpp"

namespace blasgpu {
namespace {

using Multiply = std::function<Outcome(const Gemm &)>;

Outcome run_in_turn(const Batches &batches, Progress &progress, const Multiply &multiply) {
    Outcome outcome;
    for (int64_t index = 0; index < batches.count(); ++index) {
        const Traffic before = outcome.traffic;
        progress.begin_round(index, batches.count());
        progress.report(0);
        // A batch may start over in another way as long as its own output is as it was.
        progress.output_changed = false;
        try {
            outcome = multiply(batches[index]);
        } catch (...) {
            progress.output_changed |= index > 0;
            throw;
        }
        progress.output_changed = true;
        outcome.traffic.uploaded += before.uploaded, outcome.traffic.staged += before.staged;
        outcome.traffic.downloaded += before.downloaded;
    }
    outcome.may_fall_back &= batches.count() == 1;
    return outcome;
}

// Computes into a plain copy of the output, which stays as it was until the end.
Outcome run_apart(Context &context, Matmul problem, Progress &progress, const Multiply &multiply) {
    PackedCopy result(context, problem.out, problem.out.type, problem.out.device,
                      PackedCopy::Form::kPlain);
    problem.out = result.view();
    try {
        const Outcome outcome = run_in_turn(Batches(problem), progress, multiply);
        result.store();
        return outcome;
    } catch (...) {
        progress.output_changed = false;
        throw;
    }
}

// Whether launching many small batches on a GPU would take longer than copying their operands.
bool is_worth_gathering(const Batches &batches, const Settings &settings) {
    constexpr int64_t least_launches = 6, most_bytes_each = 2 << 20, most_bytes = 256 << 20;
    const Gemm first = batches[0];
    // Copies would no longer be each other's transposes.
    if (first.has_host_operand() || !first.has_product() || first.reads_c() || is_mirrored(first))
        return false;
    const double elements =
        double(first.k()) * (first.m() + first.n()) + double(first.m()) * first.n();
    const double bytes = elements * first.d.count * size_of(first.compute_type);
    return batches.count() >= least_launches && bytes <= most_bytes_each &&
           bytes * batches.count() <= std::min<double>(most_bytes, settings.memory_limit);
}

// Gives each factor a matrix for every item, so that one strided batch takes them all.
Outcome run_gathered(Context &context, Matmul problem, Progress &progress,
                     const Multiply &multiply) {
    const auto gathered = [&](View &factor) {
        OwnedView whole(factor, problem.out.rank);
        for (int back = 0; back < whole.rank; ++back)
            whole.set_axis(back, (back < 2 ? factor : problem.out).length(back),
                           factor.stride(back));
        auto copy = std::make_unique<PackedCopy>(context, whole, problem.compute_type,
                                                 factor.device, PackedCopy::Form::kPlain);
        copy->load();
        factor = copy->view();
        return copy;
    };
    const auto a = gathered(problem.a), b = gathered(problem.b);
    if (!problem.out.is_packed()) return run_apart(context, problem, progress, multiply);
    return run_in_turn(Batches(problem), progress, multiply);
}

} // namespace

Outcome run_batches(Context &context, const Matmul &problem, Progress &progress,
                    const Multiply &multiply) {
    const Batches batches(problem);
    if (is_worth_gathering(batches, context.settings)) {
        try {
            return run_gathered(context, problem, progress, multiply);
        } catch (const Error &error) {
            if (!can_start_over(error, progress)) throw;
        }
    }
    if (batches.interfere()) return run_apart(context, problem, progress, multiply);
    return run_in_turn(batches, progress, multiply);
}

} // namespace blasgpu
