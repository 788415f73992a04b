// The entry point for reductions of views.
#include "api/boundary.hpp"
#include "api/vector_routes.hpp"
#include "api/view_arguments.hpp"
#include "dispatch/dispatch.hpp"

using namespace blasgpu;

namespace {

Reduction checked(blasgpu_reduction op, int count, const blasgpu_view *const *inputs,
                  const blasgpu_view *out) {
    if (unsigned(op) > BLASGPU_NORM_INF)
        reject("op is ", int(op), ", but must be a blasgpu_reduction, from 0 to ",
               int(BLASGPU_NORM_INF));
    const int wanted = op == BLASGPU_SUM_OF_PRODUCTS ? 2 : 1;
    if (count != wanted) reject("count is ", count, ", but this reduction takes ", wanted);
    require_pointer(inputs, "inputs");
    const Reduction problem{op, checked_output(out, "out"), checked_input(inputs[0], "inputs[0]"),
                            count == 2 ? checked_input(inputs[1], "inputs[1]") : View{}};
    const View &x = problem.x, &y = problem.y;
    if (op == BLASGPU_SUM || op == BLASGPU_SUM_OF_PRODUCTS) {
        require_no_complex_to_real(x, "inputs[0]", problem.out.type, "out");
        require_no_complex_to_real(y, "inputs[1]", problem.out.type, "out");
    }

    const auto check_terms = [&](const View &terms) {
        require_broadcast(problem.out, "out", terms);
        if (problem.out.data) require_an_end(terms.elements() / problem.out.elements(), x, y);
    };
    if (count == 1) return check_terms(x), problem;
    OwnedView terms(x, std::max(x.rank, y.rank));
    for (int back = 0; back < terms.rank; ++back)
        terms.set_axis(back, Axis::of({&y, &x}, back).length, 0);
    require_broadcast(y, "inputs[1]", terms);
    if (!terms.empty() && !terms.is_addressable())
        reject("inputs broadcast to too many elements to count");
    check_terms(terms);
    return problem;
}

} // namespace

blasgpu_status blasgpu_reduce(blasgpu_context *ctx, blasgpu_reduction op, int count,
                              const blasgpu_view *const *inputs, const blasgpu_view *out) {
    const char *routine = __func__;
    return guarded(routine, "ctx op count inputs out", [&] {
        Context &context = resolve(ctx);
        Reduction problem = checked(op, count, inputs, out);
        const bool has_terms = problem.x.data && (count == 1 || problem.y.data);
        if (has_terms && ran_as_vector_routine(ctx, problem)) return;
        find_device(problem.x, "inputs[0]"), find_device(problem.y, "inputs[1]");
        find_device(problem.out, "out");
        const Placement placement = context
                                        .fixed_placement({{"inputs[0]", problem.x.device},
                                                          {"inputs[1]", problem.y.device},
                                                          {"out", problem.out.device}})
                                        .value_or(Placement{kHost});
        if (has_terms)
            run(context, problem, placement);
        else
            run(context, Map{BLASGPU_COPY, problem.out, {{0}}}, placement);
        if (context.settings.log) log_call(context, routine, concat(" n=", problem.x.elements()));
    });
}
