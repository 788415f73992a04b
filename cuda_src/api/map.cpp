// The entry points for operators, on views and with factors.
#include <cstring>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/view_arguments.hpp"
#include "base/elements.hpp"
#include "dispatch/dispatch.hpp"

using namespace blasgpu;

namespace {

constexpr const char *kInputNames[] = {"inputs[0]", "inputs[1]"};

const OperatorFacts &checked(blasgpu_operator op, blasgpu_type out_type, const char *out_name) {
    if (unsigned(op) >= std::size(kOperators))
        reject("op is ", int(op), ", but must be a blasgpu_operator, from 0 to ",
               std::size(kOperators) - 1);
    const OperatorFacts &facts = kOperators[op];
    if (facts.is_real && is_complex(out_type))
        reject("op is ", facts.name, ", which is for real types, but ", out_name, " is complex");
    return facts;
}

Scalar number_in(const View &x, blasgpu_type out_type) {
    const auto [re, im] = with_type(x.type, [&](auto value) {
        std::memcpy(&value, x.data, sizeof value);
        return conjugate_if_wanted(x.conjugated, converted<Complex<double>>(value));
    });
    return is_double(out_type) ? Scalar{re, im} : Scalar{float(re), float(im)};
}

void place_and_run(const char *routine, Context &context, const Map &map, const char *x_name,
                   const char *y_name, const char *out_name) {
    const std::optional<Placement> fixed = context.fixed_placement({{x_name, map.x.array.device},
                                                                    {y_name, map.y.array.device},
                                                                    {out_name, map.out.device},
                                                                    {"alpha", map.x.factor.device},
                                                                    {"beta", map.y.factor.device}});
    run(context, map, fixed.value_or(Placement{kHost}));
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
            Term &term = i == 0 ? map.x : map.y;
            if (inputs[i] == out && out->rank > 0) { // an update in place
                term.array = map.out;
                continue;
            }
            View x = checked_input(inputs[i], name);
            require_broadcast(x, name, map.out);
            if (!facts.gives_real) require_no_complex_to_real(x, name, map.out.type, "out");
            if (x.data == map.out.data && x.type == map.out.type)
                x.device = map.out.device;
            else
                find_device(x, name);
            if (x.rank == 0 && x.on_host())
                term.factor = number_in(x, map.out.type);
            else
                term.array = x;
        }
        place_and_run(routine, context, map, kInputNames[0], kInputNames[1], "out");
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
            if (!facts.gives_real)
                require_no_complex_to_real(term.array, type_name, type, "d_type");
            if (factor && map.out.data)
                term.factor = scalar_at(factor, sum_type_of(type), factor_name);
        };
        const blasgpu_type a_type = type_or_float(desc.a_type, "a_type"),
                           b_type = type_or_float(desc.b_type, "b_type");
        if (a) map.x.array = view(a, a_type, desc.conjugate_a, desc.a_strides, "a");
        set(map.x, alpha, "alpha", "a_type");
        if (facts.inputs == 2) {
            if (b) map.y.array = view(b, b_type, desc.conjugate_b, desc.b_strides, "b");
            set(map.y, beta, "beta", "b_type");
        }
        place_and_run(routine, context, map, "a", "b", "d");
    });
}
