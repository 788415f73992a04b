// What the entry points of the verbs on arrays do once their arguments are checked.
#pragma once

#include "api/boundary.hpp"
#include "api/view_arguments.hpp"
#include "dispatch/dispatch.hpp"

namespace blasgpu {

struct NamedView {
    const char *name = "";
    View *view = nullptr;
};

// Finds where the arrays are, and calls `steps` with an ArrayCall unless `changes_nothing`.
// `function` is the entry point's name.
template <class Steps>
void run_verb(blasgpu_context *ctx, const char *function, const std::array<NamedView, 3> &arrays,
              bool changes_nothing, Steps steps) {
    Context &context = resolve(ctx);
    const auto located = [&](int i) {
        const auto [name, view] = arrays[i];
        if (view) find_device(*view, name);
        return NamedLocation{name, view ? view->device : kHost};
    };
    const Placement placement =
        context.fixed_placement({located(0), located(1), located(2)}).value_or(Placement{kHost});
    run_on_arrays(context, function + std::strlen("blasgpu_"), changes_nothing, placement, steps);
    if (context.settings.log)
        log_call(context, function, concat(" n=", arrays[0].view->elements()));
}

} // namespace blasgpu
