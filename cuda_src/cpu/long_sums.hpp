// A float stops growing at 2^24 times its terms, and drifts long before. So a long sum of floats is
// done in slices, whose results are added in double.
#pragma once

#include <functional>
#include <vector>

#include "base/problems/request.hpp"

namespace blasgpu::cpu {

// A sum in double for each referenced element of a result in floats.
class WideTotals {
public:
    void add(const Operand &slice_result);
    // Adds the last slice's result, and replaces that with the totals.
    void finish(const Operand &result);

private:
    std::vector<double> parts_;
};

// Whether the routine is one to be done by sum_in_slices.
bool has_long_sums(const Operation &operation);
// Calls `run` with the request for each slice. The operands are aligned.
void sum_in_slices(const Request &whole, const std::function<void(const Request &)> &run);

} // namespace blasgpu::cpu
