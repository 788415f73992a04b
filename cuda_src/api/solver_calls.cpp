#include "api/solver_calls.hpp"

#include "api/boundary.hpp"
#include "dispatch/solver_call.hpp"

namespace blasgpu {
namespace {

std::string sizes_of(const SolverArguments &given, const char *argument_names) {
    const std::pair<const char *, int64_t> sizes[] = {{"m", given.m},
                                                      {"n", given.n},
                                                      {"k", given.k},
                                                      {"nrhs", given.nrhs},
                                                      {"count", given.count}};
    std::string line;
    for (const auto &[name, value] : sizes)
        if (position_of_first_word(name, argument_names)) line += concat(" ", name, "=", value);
    return line;
}

} // namespace

blasgpu_status call(const char *function, const char *routine, const char *argument_names,
                    blasgpu_context *ctx, const SolverArguments &given) noexcept {
    return guarded(function, argument_names, [&] {
        Context &context = resolve(ctx);
        const auto [problem, zero_info] = checked(given);
        if (!run(context, routine, problem, zero_info)) return Answer::kDeclined;
        if (context.settings.log) log_call(context, function, sizes_of(given, argument_names));
        return Answer::kDone;
    });
}

} // namespace blasgpu
