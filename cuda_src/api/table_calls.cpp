#include "api/table_calls.hpp"

#include <memory>

#include "api/boundary.hpp"
#include "api/table_arguments.hpp"
#include "dispatch/declining.hpp"
#include "dispatch/dispatch.hpp"

namespace blasgpu {
namespace {

// Points a request at copies of the host inputs that it would overwrite.
class InputCopies {
public:
    explicit InputCopies(Request &request) {
        for (int i = 0; i < request.routine.parameter_count; ++i) {
            const auto member = request.routine.parameters[i].operand;
            if (!member) continue;
            Operand &input = request.operation.*member;
            if (!input.on_host() || !request.operation.overwrites(input)) continue;

            // The strides stay, so that the other arguments do. Pages of gaps are never touched.
            const Matrix original = input.memory();
            std::unique_ptr<char[]> &copy = copies_[count_++];
            copy.reset(new char[original.span().bytes()]);
            input.matrix.data = copy.get() + (input.matrix.address() - original.span().begin);
            request.arguments[i] = static_cast<void *>(copy.get());
            convert(original, input.memory(), input.mask());
        }
    }

private:
    std::unique_ptr<char[]> copies_[2];
    int count_ = 0;
};

Request request_of(const Routine &routine, const Arguments &arguments) {
    Request request{routine, arguments, operation_of(routine, arguments)};
    // The CPU passes the arguments on to CBLAS, which takes real scalars by value.
    if (routine.real_scalars_by_pointer)
        for (int i = 0; i < routine.parameter_count; ++i) {
            if (is_complex(routine.parameters[i].type)) continue;
            const Role role = routine.parameters[i].role;
            if (role == Role::kAlpha) request.arguments[i] = request.operation.alpha.re;
            if (role == Role::kBeta) request.arguments[i] = request.operation.beta.re;
        }
    return request;
}

NamedLocation location(const Request *request, Operand Operation::*member) {
    if (!request || (request->operation.*member).matrix.on_host()) return {"", kHost};
    const Parameter *parameter = request->routine.parameters;
    while (parameter->operand != member) ++parameter;
    return {parameter->name, (request->operation.*member).matrix.device};
}

Placement place(const Context &context, const Request &request, const Request *next = nullptr) {
    const Operation &operation = request.operation;
    const std::optional<Placement> fixed =
        context.fixed_placement({location(&request, &Operation::a),
                                 location(&request, &Operation::b),
                                 location(&request, &Operation::d),
                                 location(&request, &Operation::c),
                                 location(next, &Operation::a),
                                 location(next, &Operation::b),
                                 location(next, &Operation::c),
                                 {"alpha", operation.alpha.device},
                                 {"beta", operation.beta.device}});
    const auto on_device = [](const Operand &x) { return !x.on_host(); };
    if (makes_rotation(operation.kind) && !operation.any_operand(on_device) &&
        !operation.alpha.on_device)
        return {kHost};
    if (fixed) return *fixed;
    // The rest do too little with each element to repay its transfer.
    if (operation.like_product().k == 0) return {kHost};
    return context.faster_side(workload_of(operation, context.settings));
}

std::string sizes_of(const Request &request) {
    std::string line;
    for (int i = 0; i < request.routine.parameter_count; ++i)
        if (const Parameter &parameter = request.routine.parameters[i];
            parameter.role == Role::kSize)
            line += concat(" ", parameter.name, "=", request.arguments[i].integer);
    return line;
}

} // namespace

blasgpu_status call(const char *function, const Routine &routine, blasgpu_context *ctx,
                    const Arguments &arguments) noexcept {
    return guarded(function, routine.argument_names, [&] {
        Context &context = resolve(ctx);
        Request request = request_of(routine, arguments);
        const Placement placement = place(context, request);
        if (declines(context, request.operation, placement)) return Answer::kDeclined;
        const InputCopies copies(request);
        run(context, request, placement);
        if (context.settings.log) log_call(context, function, sizes_of(request));
        return Answer::kDone;
    });
}

blasgpu_status call(const char *function, const Routine &update, const Routine &reduction,
                    blasgpu_context *ctx, const Arguments &update_arguments,
                    const Arguments &reduction_arguments) noexcept {
    return guarded(function, update.argument_names, [&] {
        Context &context = resolve(ctx);
        Request first = request_of(update, update_arguments);
        const Request second = request_of(reduction, reduction_arguments);
        const Placement placement = place(context, first, &second);
        const InputCopies copies(first);
        run(context, first, second, placement);
        if (context.settings.log) log_call(context, function, sizes_of(first));
    });
}

} // namespace blasgpu
