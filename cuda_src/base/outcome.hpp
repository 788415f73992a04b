// What a call did, for the queries about the last one.
#pragma once

#include <cstddef>

#include "blasgpu.h"

namespace blasgpu {

// The bytes that crossed the link, and those of them that were also copied on the host.
struct Traffic {
    size_t uploaded = 0, downloaded = 0, staged = 0;

    void operator+=(const Traffic &more) {
        uploaded += more.uploaded, downloaded += more.downloaded, staged += more.staged;
    }
};

struct Outcome {
    const char *method = ""; // as blasgpu_last_kernel names it
    blasgpu_backend backend = BLASGPU_BACKEND_CPU;
    bool split_k = false;         // some tile's sums were shared among multiprocessors
    bool symmetric = false;       // one triangle of a product is the mirror image of the other
    bool may_fall_back = false;   // the split kernel or the INT8 product ran
    bool streamed = false;        // host operands were cut to fit the GPU's memory
    bool short_of_memory = false; // that forced another path than the settings alone would take
    Traffic traffic{};
};

} // namespace blasgpu
