// One call of a solver on random matrices, which is judged by its residuals.
#pragma once

#include <vector>

#include "gpu/faults.hpp"
#include "gpu/gpu.hpp"
#include "support/context.hpp"
#include "support/operand.hpp"
#include "support/residuals.hpp"

// What is not given here is drawn.
struct SolverWishes {
    int least_size = 1, most_size = 12;
    std::vector<Where> places = {Where::kDevice}; // for each array to draw from
    std::map<std::string, int64_t> arguments{};   // flags and sizes
    std::map<std::string, Where> place_of{};
    // Some items are singular or indefinite, some reflectors do nothing, or some pivots in device
    // memory are out of range.
    bool is_degenerate = false;
    bool output_overlaps_input = false, is_misaligned = false;
};

class SolverCall {
public:
    SolverCall(const Solver &solver, Random &random, const SolverWishes &wishes = {});

    void refill();
    // Checks that only referenced elements of outputs change, and only as the status says. Under
    // AddressSanitizer, no others may be read either. `seen` starts afresh.
    blasgpu_status attempt(blasgpu_context *context);
    void run(blasgpu_context *context) { CHECK(attempt(context) == BLASGPU_SUCCESS); }

    // Of all its elements, referenced or not, or 0 if the routine has no such array.
    size_t bytes_of(const std::string &array) const;

    simulated::Fault fault{};

private:
    int64_t value(const char *name) const { return arguments_.at(name).integer; }
    void draw_numbers(Random &random, const SolverWishes &wishes);
    void allocate(const std::string &name, Random &random, const SolverWishes &wishes);
    void let_output_overlap_input();
    bool is_referenced(const std::string &name, int64_t row, int64_t col) const;
    template <class Visit>
    void for_each_referenced(const std::string &name, Visit visit) const;
    SolverItem item(int64_t index) const;
    void hide_unreferenced(bool hides) const;

    const Solver &solver_;
    NamedArguments arguments_;
    std::map<std::string, Operand> arrays_;
    std::map<std::string, std::vector<char>> contents_; // of each whole array, at the start
    std::vector<SolverItem> given_;
    std::string description_;
};
