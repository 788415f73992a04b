// The entry points for reductions and running totals.
#include "api/array_verb.hpp"
#include "api/vector_routes.hpp"

using namespace blasgpu;

namespace {

void require_types(blasgpu_reduction op, const View &x, const char *name, const View &out) {
    if (is_extreme(op)) require_real(x, name);
    if (op == BLASGPU_SUM || op == BLASGPU_SUM_OF_PRODUCTS || op == BLASGPU_MEAN ||
        op == BLASGPU_PRODUCT)
        require_no_complex_to_real(x, name, out.type, "out");
}

Reduction checked(blasgpu_reduction op, int count, const blasgpu_view *const *inputs,
                  const blasgpu_view *out) {
    if (unsigned(op) > BLASGPU_SQUARED_DISTANCE)
        reject("op is ", int(op), ", but must be a blasgpu_reduction, from 0 to ",
               int(BLASGPU_SQUARED_DISTANCE));
    const int wanted = op == BLASGPU_SUM_OF_PRODUCTS || op == BLASGPU_SQUARED_DISTANCE ? 2 : 1;
    if (count != wanted) reject("count is ", count, ", but this reduction takes ", wanted);
    require_pointer(inputs, "inputs");
    const Reduction problem{{checked_output(out, "out"), checked_input(inputs[0], "inputs[0]"),
                             count == 2 ? checked_input(inputs[1], "inputs[1]") : View{}},
                            op};
    const View &x = problem.x, &y = problem.y;
    require_types(op, x, "inputs[0]", problem.out), require_types(op, y, "inputs[1]", problem.out);

    const auto check_terms = [&](const View &terms) {
        require_broadcast(problem.out, "out", terms);
        if (!problem.out.data) return;
        // Two small inputs may rightly make many terms, as a matrix product's do.
        require_an_end(terms.elements() / (count == 2 ? problem.out.elements() : 1), x, y);
        if (is_extreme(op) && terms.empty())
            reject("inputs[0] has shape ", shape_text(x), ", so it has no largest or smallest");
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

double of_no_terms(blasgpu_reduction op) {
    return op == BLASGPU_MEAN ? NAN : op == BLASGPU_PRODUCT || op == BLASGPU_ALL;
}

} // namespace

blasgpu_status blasgpu_reduce(blasgpu_context *ctx, blasgpu_reduction op, int count,
                              const blasgpu_view *const *inputs, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx op count inputs out", [&] {
        Reduction problem = checked(op, count, inputs, out);
        const bool has_terms = problem.x.data && (count == 1 || problem.y.data);
        if (has_terms && ran_as_vector_routine(ctx, problem)) return;
        run_verb(ctx, function,
                 {{{"inputs[0]", &problem.x}, {"inputs[1]", &problem.y}, {"out", &problem.out}}},
                 !problem.out.data, [&](ArrayCall &call) {
                     has_terms ? call.run(problem)
                               : call.run(Map::filling(problem.out, of_no_terms(op)));
                 });
    });
}

blasgpu_status blasgpu_scan(blasgpu_context *ctx, blasgpu_reduction op, const blasgpu_view *x,
                            int axis, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx op x axis out", [&] {
        if (op != BLASGPU_SUM && op != BLASGPU_PRODUCT && (!is_extreme(op) || gives_index(op)))
            reject("op is ", int(op),
                   ", but must be BLASGPU_SUM (0), BLASGPU_PRODUCT (6), or one "
                   "from BLASGPU_LARGEST (9) to BLASGPU_SMALLEST_NUMBER (12)");
        const View terms = checked_input(x, "x");
        Scan problem{{checked_output(out, "out"), terms}, op, checked_axis(axis, terms, "x")};
        require_same_shape(problem.out, "out", terms, "x");
        require_types(op, terms, "x", problem.out);
        run_verb(ctx, function, {{{"x", &problem.x}, {"out", &problem.out}}}, !terms.data,
                 [&](ArrayCall &call) { call.run(problem); });
    });
}
