#include "support/solvers.hpp"

#include <algorithm>

#include "support/check.hpp"

std::pair<int64_t, int64_t> Solver::shape_of(std::string_view array,
                                             const NamedArguments &given) const {
    const auto value = [&](const char *name) { return given.at(name).integer; };
    const int64_t n = value("n"), m = takes("m") ? value("m") : n;
    if (array == "ipiv" || array == "tau") return {takes("k") ? value("k") : std::min(m, n), 1};
    if (!is({"ormqr"}))
        return array == "a" ? std::pair(m, n) : std::pair(std::max(m, n), value("nrhs"));
    if (array == "b") return {m, n};
    return {value("side") == BLASGPU_RIGHT ? n : m, value("k")};
}

const Solver &solver_named(std::string_view name) {
    const auto found = std::find_if(kSolvers.begin(), kSolvers.end(),
                                    [&](const Solver &solver) { return solver.name == name; });
    CHECK(found != kSolvers.end());
    return *found;
}
