// One call of blasgpu_gemm_ex, and the oracle for it.
#pragma once

#include <vector>

#include "gpu/faults.hpp"
#include "gpu/gpu.hpp"
#include "gpu/system.hpp"
#include "support/context.hpp"
#include "support/operand.hpp"

using simulated::gpu;
using simulated::seen;

struct Shape {
    int64_t m, n, k;
};

struct Product {
    Operand a, b, c, d;
    float alpha = 2, beta = -3;
    bool scalars_on_device = false;
    double tolerance = 0; // relative to each element
    simulated::Fault fault{};

    // These two fill the inputs with whole numbers. In the first, D is C.
    Product(Shape shape, const Storage &a = {}, const Storage &b = {}, const Storage &c = {});
    Product(Operand a, Operand b, Operand c, Operand d);
    // Worth doing between calls whose output is an input, so that the numbers stay small.
    void refill();

    // Checks that nothing but D changes, and D only as the status says. `seen` starts afresh.
    blasgpu_status attempt(blasgpu_context *context);
    void run(blasgpu_context *context) { CHECK(attempt(context) == BLASGPU_SUCCESS); }
    // Column by column.
    std::vector<double> result() const;

private:
    std::vector<double> expected() const;
    blasgpu_status call(blasgpu_context *context);
};
