// Problems for the solvers, and what each must make of them.
#pragma once

#include "support/dense.hpp"
#include "support/random.hpp"
#include "support/solvers.hpp"

// The arrays of one item, by name. Those that are given have the `info` that is expected.
using SolverItem = std::map<std::string, Dense>;

SolverItem draw_item(const Solver &solver, const NamedArguments &arguments, Random &random,
                     bool is_degenerate);
void check_item(const Solver &solver, const NamedArguments &arguments, const SolverItem &given,
                const SolverItem &found);
