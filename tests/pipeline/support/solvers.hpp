// The solvers, in the terms of routines/solvers.py. list_routines.py writes the list.
#pragma once

#include <map>
#include <string>

#include "support/routines.hpp"

// By their names in the header, but with b and ldb for c and ldc.
using NamedArguments = std::map<std::string, Argument>;

struct Solver {
    std::string_view name;
    std::string_view stem; // that of the real routine, such as "orgqr"
    blasgpu_type type;
    std::string_view arguments, inputs; // with a space before and after each
    blasgpu_status (*call)(blasgpu_context *context, const NamedArguments &arguments);

    bool takes(const std::string &argument) const {
        return arguments.find(" " + argument + " ") != arguments.npos;
    }
    bool writes(const std::string &array) const {
        return takes(array) && inputs.find(" " + array + " ") == inputs.npos;
    }
    bool is(std::initializer_list<std::string_view> stems) const {
        for (const std::string_view one : stems)
            if (one == stem) return true;
        return false;
    }
    bool can_fail() const { return !is({"getrs", "potrs", "geqrf", "orgqr", "ormqr"}); }

    // Of a, b, ipiv or tau, for the sizes and flags given.
    std::pair<int64_t, int64_t> shape_of(std::string_view array, const NamedArguments &given) const;
};

extern const std::initializer_list<Solver> kSolvers;

const Solver &solver_named(std::string_view name);
