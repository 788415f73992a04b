// Products of one shape, whose matrices lie wherever arrays of pointers say.
#pragma once

#include "base/problems/gemm.hpp"

namespace blasgpu {

struct PointerBatch {
    // One item, but the `data` and `device` of each matrix are those of its array of pointers.
    Gemm form;
    int64_t count;
};

// Between some items of such a batch and a dense copy of them, all on one GPU.
struct ItemCopy {
    Matrix listed; // as in PointerBatch::form
    int64_t first_item;
    Matrix dense;
    bool is_gathering;
    Scalar factor{1}; // with 0, the items need not exist, and nothing is copied
};

} // namespace blasgpu
