// Outputs that have no pages yet.
#include "support/product.hpp"

namespace {

Product into_untouched(int64_t side, int offset) {
    const Operand d(side, side, {Where::kUntouched, BLASGPU_TYPE_F64, false, 1, 0, 1, offset});
    Product product(Operand(side, 2), Operand(2, side), Operand(0, 0), d);
    product.c = d, product.beta = 0;
    return product;
}

void use_real_grain() {
    gpu.grain = {};
    gpu.grain.chunk_bytes = 256 << 10;
    gpu.link_rate = 1e9, gpu.multiply_add_rate = 1e8;
}

} // namespace

THREADED_CASE(untouched_outputs_are_filled) {
    use_real_grain();
    const Context context;
    for (const int cores : {1, 2, 5}) {
        simulated::pretend_cores(cores);
        gpu.order = 6 * cores;
        // The larger always has room for a whole huge page.
        into_untouched(cores == 5 ? 730 : 400, cores).run(context);
    }
}

THREADED_CASE(a_failure_waits_for_the_pages_being_touched) {
    use_real_grain();
    simulated::pretend_cores(5);
    const Context context;
    for (const int after : {0, 4}) {
        Product product = into_untouched(400, 0);
        product.fault = {simulated::Site::kCopy, after, BLASGPU_ERROR_DEVICE};
        CHECK(product.attempt(context) == BLASGPU_ERROR_DEVICE);
    }
}
