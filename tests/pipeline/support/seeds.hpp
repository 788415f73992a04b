#pragma once

#include <string>

#include "gpu/gpu.hpp"
#include "support/context.hpp"
#include "support/random.hpp"

// Calls `body(seed, random)` with one copying thread, and another order of the GPU's work each
// time.
template <class Body>
void for_each_seed(const Context &context, int seeds, Body body) {
    context.set("threads", 1);
    for (int seed = 0; seed < seeds; ++seed) {
        trying = "seed " + std::to_string(seed);
        Random random(seed);
        simulated::gpu.order = seed;
        body(seed, random);
    }
}
