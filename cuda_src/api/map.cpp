// The entry points for operators, on views and with factors.
#include "api/arguments.hpp"
#include "api/array_verb.hpp"
#include "base/elements.hpp"
#include "dispatch/array_steps.hpp"

using namespace blasgpu;

namespace {

constexpr const char *kInputNames[] = {"inputs[0]", "inputs[1]", "inputs[2]"};

const OperatorFacts &checked(blasgpu_operator op, blasgpu_type out_type, const char *out_name) {
    if (unsigned(op) >= std::size(kOperators))
        reject("op is ", int(op), ", but must be a blasgpu_operator, from 0 to ",
               std::size(kOperators) - 1);
    const OperatorFacts &facts = kOperators[op];
    if (!facts.takes_reals && !is_integer(out_type))
        reject("op is ", facts.name, ", which is for integers, but ", out_name, " is not one");
    if (!facts.takes_complex && is_complex(out_type))
        reject("op is ", facts.name, ", which is for real types, but ", out_name, " is complex");
    return facts;
}

void require_taken(const Map &map, const View &x, const char *name, const char *out_name) {
    const OperatorFacts &facts = map.facts();
    if (!facts.takes_reals && !is_integer(x.type))
        reject(name, " is not an integer, but ", facts.name, " is for those");
    if (!is_complex(x.type)) return;
    if (!facts.gives_real && map.out.type != BLASGPU_TYPE_BOOL)
        require_no_complex_to_real(x, name, map.out.type, out_name);
    if (!facts.takes_complex) require_real(x, name);
}

Term number_for(const View &x, blasgpu_type out_type) {
    Term term = Term::number(x);
    if (rounds_to_floats(out_type))
        term.factor = {nearest_float(term.factor.re), nearest_float(term.factor.im)};
    return term;
}

void place_and_run(const char *routine, Context &context, const Map &map,
                   const char *const *input_names, const char *out_name) {
    if (map.op == BLASGPU_NEXT_AFTER && map.out.data && map.work_type() != map.out.type)
        reject("op is BLASGPU_NEXT_AFTER, whose arrays must all be F32 or all F64");
    const auto &[x, y, z] = map.terms;
    const std::optional<Placement> fixed =
        context.fixed_placement({{input_names[0], x.array.device},
                                 {input_names[1], y.array.device},
                                 {kInputNames[2], z.array.device},
                                 {out_name, map.out.device},
                                 {"alpha", x.factor.device},
                                 {"beta", y.factor.device}});
    run_on_arrays(context, "elementwise", !map.out.data, fixed.value_or(Placement{kHost}),
                  [&](ArrayCall &call) { call.run(map); });
    if (context.settings.log) log_call(context, routine, concat(" n=", map.out.elements()));
}

} // namespace

blasgpu_status blasgpu_map(blasgpu_context *ctx, blasgpu_operator op, int count,
                           const blasgpu_view *const *inputs, const blasgpu_view *out) {
    const char *routine = __func__;
    return guarded(routine, "ctx op count inputs out", [&] {
        Context &context = resolve(ctx);
        Map map{op, checked_output(out, "out"), {}};
        const OperatorFacts &facts = checked(op, map.out.type, "out");
        if (count != facts.inputs)
            reject("count is ", count, ", but ", facts.name, " takes ", facts.inputs);
        require_pointer(inputs, "inputs");
        find_device(map.out, "out");
        for (int i = 0; i < count; ++i) {
            const char *name = kInputNames[i];
            Term &term = map.terms[i];
            if (inputs[i] == out && out->rank > 0) { // an update in place
                term.array = map.out;
                continue;
            }
            View x = checked_input(inputs[i], name);
            require_broadcast(x, name, map.out);
            require_taken(map, x, name, "out");
            if (x.data == map.out.data && x.type == map.out.type)
                x.device = map.out.device;
            else
                find_device(x, name);
            if (x.rank == 0 && x.on_host())
                term = number_for(x, map.out.type);
            else
                term.array = x;
        }
        place_and_run(routine, context, map, kInputNames, "out");
    });
}

blasgpu_status blasgpu_triangle(blasgpu_context *ctx, blasgpu_uplo uplo, int64_t k,
                                const blasgpu_view *x, const blasgpu_view *out) {
    const char *function = __func__;
    return guarded(function, "ctx uplo k x out", [&] {
        if (uplo != BLASGPU_UPPER && uplo != BLASGPU_LOWER)
            reject("uplo is ", int(uplo),
                   ", but must be BLASGPU_UPPER (121) or BLASGPU_LOWER (122)");
        View from = checked_input(x, "x"), to = checked_output(out, "out");
        if (to.rank < 2) reject("out has rank ", to.rank, ", but a matrix needs 2 or more");
        require_broadcast(from, "x", to);
        require_no_complex_to_real(from, "x", to.type, "out");
        run_verb(ctx, function, {{{"out", &to}, {"x", &from}}}, !to.data,
                 [&](ArrayCall &call) { copy_triangle(call, uplo == BLASGPU_UPPER, k, from, to); });
    });
}

blasgpu_status blasgpu_elementwise(blasgpu_context *ctx, const blasgpu_elementwise_desc *given,
                                   const void *alpha, const void *a, const void *beta,
                                   const void *b, void *d) {
    const char *routine = __func__;
    return guarded(routine, "ctx desc alpha a beta b d", [&] {
        Context &context = resolve(ctx);
        const blasgpu_elementwise_desc desc = read_desc(given, sizeof *given);
        const blasgpu_type type = output_type_or_float(desc.d_type, "d_type");
        const OperatorFacts &facts = checked(desc.op, type, "d_type");
        if (facts.inputs > 2) reject("op is ", facts.name, ", which only blasgpu_map can take");
        if (unsigned(desc.dimensions) > std::size(desc.shape))
            reject("dimensions is ", desc.dimensions, ", but must be from 0 to ",
                   std::size(desc.shape));
        const auto view = [&](const void *data, blasgpu_type type, bool conjugated,
                              const int64_t *strides, const char *name) {
            const blasgpu_view whole{const_cast<void *>(data), type,       conjugated,
                                     desc.dimensions,          desc.shape, strides};
            View x = checked_input(&whole, name);
            find_device(x, name);
            return x;
        };
        Map map{desc.op, view(d, type, false, desc.d_strides, "d"), {}};
        if (map.out.data && !map.out.is_nested())
            reject("d_strides would let elements of the output overlap: none may be 0, and each "
                   "must step over all that the smaller ones reach");

        const auto set = [&](Term &term, const void *factor, const char *factor_name,
                             const char *type_name) {
            require_taken(map, term.array, type_name, "d_type");
            if (factor && map.out.data)
                term.factor = scalar_at(factor, sum_type_of(type), factor_name);
        };
        const blasgpu_type a_type = type_or_float(desc.a_type, "a_type"),
                           b_type = type_or_float(desc.b_type, "b_type");
        Term &x = map.terms[0], &y = map.terms[1];
        if (a) x.array = view(a, a_type, desc.conjugate_a, desc.a_strides, "a");
        set(x, alpha, "alpha", "a_type");
        if (facts.inputs == 2) {
            if (b) y.array = view(b, b_type, desc.conjugate_b, desc.b_strides, "b");
            set(y, beta, "beta", "b_type");
        }
        const char *names[] = {"a", "b"};
        place_and_run(routine, context, map, names, "d");
    });
}
